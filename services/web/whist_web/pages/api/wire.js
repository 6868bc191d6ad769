// The Connect protocol over fetch, in JSON: one try at a call or a stream.

const OUTCOME_UNKNOWN = ["unavailable", "deadline_exceeded", "canceled", "internal", "unknown"];
const LAST_MESSAGE = 2;
const ENVELOPE_BYTES = 5;

export class ApiError extends Error {
  /**
   * @param {string} code
   * @param {string} message
   * @param {(name: string) => string | null | undefined} trailer
   */
  constructor(code, message, trailer = () => null) {
    super(message);
    this.reason = trailer("whist-reason") ?? code.toUpperCase();
    const wait = trailer("whist-retry-after-ms");
    this.retryAfterMs = wait ? Number(wait) : null;
    /** The call may or may not have landed, and is safe to repeat. */
    this.isOutage = OUTCOME_UNKNOWN.includes(code);
  }
}

export const connectionLost = () => new ApiError("unavailable", "the connection was lost");

/**
 * @param {string} method
 * @param {object} request
 * @param {Record<string, string>} headers
 * @param {AbortSignal} signal
 */
export async function callOnce(method, request, headers, signal) {
  const response = await post(method, "application/json", JSON.stringify(request), headers, signal);
  return orLost(response.json());
}

/**
 * @param {string} method
 * @param {object} request
 * @param {Record<string, string>} headers
 * @param {AbortSignal} signal
 */
export async function* streamOnce(method, request, headers, signal) {
  const json = new TextEncoder().encode(JSON.stringify(request));
  const body = joined(new Uint8Array(ENVELOPE_BYTES), json);
  new DataView(body.buffer).setUint32(1, json.length);
  const response = await post(method, "application/connect+json", body, headers, signal);
  for await (const { flags, message } of envelopesIn(response)) {
    if (!(flags & LAST_MESSAGE)) {
      yield message;
    } else if (message.error) {
      const { code, message: why } = message.error;
      throw new ApiError(code, why, (name) => message.metadata?.[name]?.[0]);
    } else {
      return;
    }
  }
  throw connectionLost();
}

/**
 * @param {string} method
 * @param {string} type
 * @param {BodyInit} body
 * @param {Record<string, string>} own
 * @param {AbortSignal} signal
 */
async function post(method, type, body, own, signal) {
  const headers = { "content-type": type, "connect-protocol-version": "1", ...own };
  const request = { method: "POST", headers, body, signal };
  const response = await orLost(fetch(`./whist.v1.${method}`, request));
  if (response.ok) return response;
  // A proxy that has nobody to pass the call to answers in its own way.
  const error = await response.json().catch(() => null);
  if (!error?.code) throw connectionLost();
  throw new ApiError(error.code, error.message, (name) => response.headers.get(`trailer-${name}`));
}

/** @param {Response} response */
async function* envelopesIn(response) {
  const reader = response.body?.getReader();
  let unread = new Uint8Array();
  while (reader) {
    const { value } = await orLost(reader.read());
    if (!value) return;
    unread = joined(unread, value);
    while (unread.length >= ENVELOPE_BYTES) {
      const end = ENVELOPE_BYTES + new DataView(unread.buffer).getUint32(1);
      if (unread.length < end) break;
      const text = new TextDecoder().decode(unread.subarray(ENVELOPE_BYTES, end));
      yield { flags: unread[0], message: JSON.parse(text) };
      unread = unread.slice(end);
    }
  }
}

/**
 * @param {Uint8Array} first
 * @param {Uint8Array} second
 */
function joined(first, second) {
  const both = new Uint8Array(first.length + second.length);
  both.set(first);
  both.set(second, first.length);
  return both;
}

/**
 * @template T
 * @param {Promise<T>} transfer
 */
const orLost = (transfer) => transfer.catch(() => Promise.reject(connectionLost()));
