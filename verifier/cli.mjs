// node verifier/cli.mjs KEYS PROOF...
import { webcrypto } from "node:crypto";
import { readFile } from "node:fs/promises";

globalThis.crypto ??= webcrypto; // Node 18 does not make it global.
const { readKeys, verify } = await import("../services/web/whist_web/pages/verify.mjs");

const [keyFile, ...proofs] = process.argv.slice(2);
if (!proofs.length) {
  console.error("usage: node cli.mjs KEYS PROOF...");
  process.exit(2);
}
for (const proof of proofs) {
  try {
    const keys = await readKeys(await readFile(keyFile));
    const { hands, cuts } = await verify(await readFile(proof), keys);
    console.log(`holds  ${proof}: the chain, the seal, ${hands.length} deals and ${cuts} cuts`);
  } catch (error) {
    console.log(`FAILS  ${proof}: ${error.message}`);
    process.exitCode = 1;
  }
}
