import js from "@eslint/js";
import typescript from "typescript-eslint";

// The build script and the tests run in Node.js, and pass functions to the browser.
const globals = ["process", "console", "URL", "Buffer", "window", "document", "navigator", "performance", "location",
  "DataTransfer", "DragEvent", "File", "MutationObserver", "getComputedStyle", "setTimeout"];

export default typescript.config(
  { ignores: ["dist"] },
  js.configs.recommended,
  { files: ["**/*.js"], languageOptions: { globals: Object.fromEntries(globals.map((name) => [name, "readonly"])) } },
  {
    files: ["src/**/*.ts"],
    extends: [typescript.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
      "@typescript-eslint/no-confusing-void-expression": ["error", { ignoreArrowShorthand: true }],
      // Names from a shader must stay text.
      "no-restricted-properties": ["error", { property: "innerHTML" }, { property: "outerHTML" }, { property: "insertAdjacentHTML" }],
    },
  },
);
