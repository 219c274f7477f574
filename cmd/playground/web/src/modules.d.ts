// bundle.js resolves these imports.
declare module "go-runtime";
declare module "*.hlsl" {
  const text: string;
  export default text;
}
declare module "*.hlsli" {
  const text: string;
  export default text;
}
