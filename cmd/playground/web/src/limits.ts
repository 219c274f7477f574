// docs/playground.md lists these.
export const megabyte = 1 << 20;
export const maxEditedSize = megabyte;
export const maxTotalSize = 32 * megabyte;
export const maxFiles = 5000;
export const maxLinkLength = 256 << 10;
export const maxSeconds = 10;

/** A Refusal is a message for the user, not a fault in the page. */
export class Refusal extends Error {}
