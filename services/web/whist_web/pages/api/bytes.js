// Bytes as the API writes them (base64) and as files do (hex), and fresh random ones.

/** @param {string} base64 */
export const base64ToHex = (base64) =>
  Array.from(atob(base64), (char) => char.charCodeAt(0).toString(16).padStart(2, "0")).join("");

/** @param {number} count */
export const randomBase64 = (count) =>
  btoa(String.fromCharCode(...crypto.getRandomValues(new Uint8Array(count))));

/** A UUID. `crypto.randomUUID` is missing from pages that are served without TLS. */
export const newRequestId = () =>
  base64ToHex(randomBase64(16)).replace(/(.{8})(.{4}).(.{3}).(.{3})/, "$1-$2-4$3-8$4-");
