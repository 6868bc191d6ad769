// Keeps a seat in an open room while its player looks at other pages, and fetches them back.

import { Client } from "../api/client.js";
import { ApiError } from "../api/wire.js";
import { complain, notify } from "../ui/notices.js";

let keeping = new AbortController();

export const stopKeepingSeat = () => keeping.abort();

/**
 * @param {string} roomId
 * @param {string} playerId
 */
export async function keepSeat(roomId, playerId) {
  stopKeepingSeat();
  keeping = new AbortController();
  const api = new Client(keeping.signal);
  try {
    for await (const { room } of api.follow("LobbyService/WatchRoom", () => ({ roomId }))) {
      if (!room.members.some(({ id }) => id === playerId)) return;
      if (room.gameId) {
        notify("Your game has begun.");
        return location.assign(`#/room/${roomId}`);
      }
    }
  } catch (error) {
    if (!(error instanceof ApiError)) complain(error); // A refusal means that the seat has gone.
  }
}
