// Calls and streams that see themselves through expired tokens, outages and restarts.

import { currentSession, renewSession } from "./session.js";
import { ApiError, callOnce, streamOnce } from "./wire.js";

/** @import { Calls, Session, Streams } from "whist-api" */

const CALL_TIMEOUT_MS = 10_000;
/** A stream has a heartbeat at least every 20 seconds. */
const SILENCE_LIMIT_MS = 25_000;
const LONGEST_PAUSE_MS = 2_000;
const NEEDS_NO_TOKEN = /\/(SignIn|SignUp|SignOut|ChangePassword|ResetPassword|ListKeys)$/;

/** @type {Map<Attempts, ApiError>} */
const failing = new Map();
/** Why something is being tried again, if anything is. */
export const currentTrouble = () => failing.values().next().value;

export class Client {
  /** @param {AbortSignal} signal Ends everything that this client is doing. */
  constructor(signal) {
    this.signal = signal;
  }

  async player() {
    const attempts = new Attempts(this.signal);
    return (await attempts.untilDone(() => attempts.session())).player;
  }

  /**
   * Every call of the API is safe to repeat as it is, so this does until it has an answer.
   * @template {keyof Calls} M
   * @param {M} method
   * @param {Calls[M]["request"]} request
   * @returns {Promise<Calls[M]["response"]>}
   */
  call(method, request) {
    const attempts = new Attempts(this.signal);
    return attempts.untilDone(async () => {
      const session = NEEDS_NO_TOKEN.test(method) ? null : await attempts.session();
      const signal = AbortSignal.any([this.signal, AbortSignal.timeout(CALL_TIMEOUT_MS)]);
      return callOnce(method, request, headersFor(session, request), signal);
    });
  }

  /**
   * A stream's messages, until the server ends it. `request` is asked afresh at each reconnection.
   * Over HTTP/1.1 a browser's tabs share six connections, so hidden ones give up what can wait.
   * @template {keyof Streams} M
   * @param {M} method
   * @param {() => Streams[M]["request"]} request
   * @returns {AsyncGenerator<Streams[M]["response"]>}
   */
  async *follow(method, request, { canWait = false } = {}) {
    const attempts = new Attempts(this.signal, Infinity);
    while (true) {
      const attempt = new AbortController();
      const [giveUp, signal] = [
        () => attempt.abort(),
        AbortSignal.any([this.signal, attempt.signal]),
      ];
      let silence = 0;
      try {
        while (canWait && document.hidden) await sleep(500, this.signal);
        if (canWait) document.addEventListener("visibilitychange", giveUp, { signal });
        addEventListener("offline", giveUp, { signal });
        const [session, asked] = [await attempts.session(), request()];
        silence = setTimeout(giveUp, CALL_TIMEOUT_MS);
        for await (const message of streamOnce(method, asked, headersFor(session, asked), signal)) {
          clearTimeout(silence);
          attempts.reset();
          yield message;
          silence = setTimeout(giveUp, SILENCE_LIMIT_MS);
        }
        return;
      } catch (error) {
        if (canWait && document.hidden && !this.signal.aborted) attempts.reset();
        else await attempts.recoverFrom(error);
      } finally {
        clearTimeout(silence);
        giveUp();
      }
    }
  }
}

/** Paces the tries at one thing, and keeps the page told of whether they are failing. */
class Attempts {
  #signal;
  #longestWaitMs;
  #failures = 0;
  #renewals = 0;
  /** @type {Session | null} */
  #session = null;
  #wasRefused = false;

  /**
   * @param {AbortSignal} signal
   * @param {number} longestWaitMs A refusal that asks for more is left to the player.
   */
  constructor(signal, longestWaitMs = LONGEST_PAUSE_MS) {
    this.#signal = signal;
    this.#longestWaitMs = longestWaitMs;
  }

  async session() {
    const session = this.#wasRefused ? null : currentSession();
    this.#session = session ?? (await renewSession(this.#session));
    this.#wasRefused = false;
    return this.#session;
  }

  /**
   * @template T
   * @param {() => Promise<T>} attempt
   */
  async untilDone(attempt) {
    while (true) {
      try {
        const outcome = await attempt();
        this.reset();
        this.#signal.throwIfAborted();
        return outcome;
      } catch (error) {
        await this.recoverFrom(error);
      }
    }
  }

  reset() {
    this.#failures = this.#renewals = 0;
    if (failing.delete(this)) dispatchEvent(new Event("connection"));
  }

  /**
   * Returns when it is time to try again, or throws.
   * @param {unknown} error
   */
  async recoverFrom(error) {
    try {
      this.#signal.throwIfAborted();
      if (!(error instanceof ApiError)) throw error;
      if (error.reason.startsWith("TOKEN_") && this.#session && this.#renewals++ < 2) {
        this.#wasRefused = true;
        return;
      }
      const willPass = error.retryAfterMs !== null && error.retryAfterMs <= this.#longestWaitMs;
      if (!error.isOutage && !willPass) throw error;
      if (this.#failures || error.retryAfterMs) {
        failing.set(this, error); // Not at the first failure, which an upgrade may cause for a moment.
        dispatchEvent(new Event("connection"));
      }
      // Jitter keeps a crowd of browsers from coming back all at once.
      const pause =
        Math.min(200 * 2 ** this.#failures++, LONGEST_PAUSE_MS) * (1 - Math.random() / 2);
      await sleep((error.retryAfterMs ?? 0) + pause, this.#signal);
    } catch (final) {
      this.reset();
      throw final;
    }
  }
}

/**
 * @param {Session | null} session
 * @param {object} request
 * @returns {Record<string, string>}
 */
const headersFor = (session, request) => ({
  ...(session && { authorization: `Bearer ${session.accessToken}` }),
  ...("gameId" in request && { "whist-game-id": encodeURI(String(request.gameId)).slice(0, 64) }),
});

/**
 * @param {number} ms
 * @param {AbortSignal} signal
 */
export async function sleep(ms, signal) {
  await new Promise((wake) => setTimeout(wake, ms));
  signal.throwIfAborted();
}
