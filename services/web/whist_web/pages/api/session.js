// Who is signed in. Tabs share it, so it is read afresh each time.

import { recall, remember } from "./storage.js";
import { ApiError, callOnce } from "./wire.js";

/** @import { Session } from "whist-api" */

const TIMEOUT_MS = 10_000;
/** @type {Promise<Session> | null} */
let renewing = null;

/** @returns {Session | null} */
export function currentSession() {
  const session = recall("session");
  return session?.player?.id ? session : null;
}

/** @param {Session | null} session */
export function keepSession(session) {
  remember("session", session);
  dispatchEvent(new Event("session"));
}

/** @param {string} name */
export function noteNewName(name) {
  const session = currentSession();
  if (session && session.player.name !== name) {
    keepSession({ ...session, player: { ...session.player, name } });
  }
}

/**
 * A session to replace one that was refused, or a guest's if there was none.
 * @param {Session | null} refused
 */
export function renewSession(refused) {
  renewing ??= renew(refused).finally(() => {
    renewing = null;
  });
  return renewing;
}

/**
 * @param {Session | null} refused
 * @returns {Promise<Session>}
 */
async function renew(refused) {
  const before = currentSession();
  if (before && before.accessToken !== refused?.accessToken) return before;
  const [method, request] = before
    ? ["AccountService/RefreshSession", { refreshToken: before.refreshToken }]
    : ["AccountService/SignInAsGuest", {}];
  try {
    const { session } = await callOnce(method, request, {}, AbortSignal.timeout(TIMEOUT_MS));
    // Meanwhile the player may have signed in, here or in another tab.
    if (currentSession()?.accessToken === before?.accessToken) keepSession(session);
    return currentSession() ?? session;
  } catch (error) {
    if (!(before && error instanceof ApiError && error.reason === "TOKEN_INVALID")) throw error;
    if (currentSession()?.accessToken === before.accessToken) {
      keepSession(null);
      dispatchEvent(new Event("signed-out"));
    }
    return renew(before);
  }
}
