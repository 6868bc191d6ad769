// Plays one game against the server's bot, as docs/clients/protocol.md describes: npm ci && node bot.mjs
import { randomBytes, randomInt, randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import grpc from "@grpc/grpc-js";
import { loadSync } from "@grpc/proto-loader";

const SERVER = process.env.WHIST_SERVER || "127.0.0.1:7400";
const WORTH_RETRYING = ["UNAVAILABLE", "DEADLINE_EXCEEDED", "CANCELLED", "INTERNAL", "UNKNOWN"];
const WORTH_WAITING = ["RATE_LIMITED", "TOO_MANY_STREAMS", "SLOW_READER"];
// These refusals only mean that the clock got there first.
const TOO_LATE = ["RANDOMNESS_CLOSED", "STALE_TURN", "SEAT_TAKEN_OVER", "GAME_OVER"];

const protos = loadSync(
  ["whist/v1/accounts.proto", "whist/v1/lobby.proto", "whist/v1/table.proto"],
  {
    includeDirs: [fileURLToPath(new URL("../../protos", import.meta.url))],
    enums: String,
    longs: Number,
    defaults: true,
  },
);
const { AccountService, LobbyService, TableService } = grpc.loadPackageDefinition(protos).whist.v1;
const IS_HERE = /^(localhost|127(\.\d+){3}|\[::1\]):/i.test(SERVER);
const channelOptions = {
  // Keepalive drops a dead connection, which every new stream would otherwise go on using.
  "grpc.keepalive_time_ms": 20_000,
  "grpc.max_reconnect_backoff_ms": 2_000,
  // A server that restarts may come back at another address.
  "grpc.dns_min_time_between_resolutions_ms": 500,
  // gRPC would otherwise use `http_proxy` even to reach this machine.
  "grpc.enable_http_proxy": IS_HERE ? 0 : 1,
};
const [accounts, lobby, table] = [AccountService, LobbyService, TableService].map(
  (Service) => new Service(SERVER, grpc.credentials.createInsecure(), channelOptions),
);

let session;

function headers({ gameId }) {
  const metadata = new grpc.Metadata();
  if (session) metadata.set("authorization", `Bearer ${session.accessToken}`);
  if (gameId) metadata.set("whist-game-id", gameId);
  return metadata;
}

// A failed call says why in its trailers. This gives it the shape of an error in an Answer.
function explain({ code, details, message, metadata }) {
  const [reason] = metadata?.get("whist-reason") ?? [];
  const [waitMs = 0] = metadata?.get("whist-retry-after-ms") ?? [];
  return {
    code,
    reason,
    message: details ?? message,
    retryAfter: { seconds: 0, nanos: waitMs * 1e6 },
  };
}

// Returns when it is time to try again, or throws if that would be no use. It waits for good.
async function recoverFrom(error) {
  if (error.reason === "TOKEN_EXPIRED") {
    ({ session } = await call(accounts, "RefreshSession", { refreshToken: session.refreshToken }));
  } else if (
    WORTH_RETRYING.includes(grpc.status[error.code]) ||
    WORTH_WAITING.includes(error.reason)
  ) {
    const { seconds, nanos } = error.retryAfter ?? { seconds: 0, nanos: 0 };
    await sleep(seconds * 1000 + nanos / 1e6 + randomInt(100, 500));
  } else throw error;
}

// Every try sends the very same request, so one with a request id lands only once.
async function call(service, method, request) {
  for (;;) {
    const [error, response] = await new Promise((resolve) => {
      service[method](request, headers(request), { deadline: Date.now() + 10_000 }, (...reply) =>
        resolve(reply),
      );
    });
    if (!error) return response;
    await recoverFrom(explain(error));
  }
}

function chooseCommand({ controls, randomnessWanted, legalMoves, turn }, seat) {
  const requestId = randomUUID();
  if (controls[seat] === "CONTROL_TAKEN_OVER") return { requestId, reclaimSeat: {} };
  if (randomnessWanted) return { requestId, addRandomness: { randomness: randomBytes(32) } };
  if (legalMoves.length === 0) return undefined;
  return {
    requestId,
    makeMove: { turn: turn.number, move: legalMoves[randomInt(legalMoves.length)] },
  };
}

function describe({ card, trumps }) {
  const word = (name) => name.split("_")[1].toLowerCase();
  if (card) return `play the ${word(card.rank)} of ${word(card.suit)}`;
  return trumps ? `call ${word(trumps)}` : "knock";
}

// Finishes with the command in flight. Only a repeat of it can tell whether an unanswered one landed.
async function settle(game, answer) {
  const { gameId, command } = game;
  try {
    if (answer?.error) await recoverFrom(answer.error);
    if (!answer?.sequence) await call(table, "SubmitCommand", { gameId, command });
    if (command.makeMove) console.log(`Move ${++game.moves}: I ${describe(command.makeMove.move)}`);
  } catch (error) {
    if (!TOO_LATE.includes(error.reason)) throw error;
  }
  game.command = undefined;
}

// Yields one Play stream's messages, and returns when it is time to open another.
async function* listen(stream, game) {
  const silence = setTimeout(() => stream.cancel(), 45_000);
  try {
    for await (const message of stream) {
      // A heartbeat is no excuse for a missing answer.
      if (message.answer || !game.command) silence.refresh();
      yield message;
    }
    await sleep(randomInt(100, 500));
  } catch (failure) {
    const error = explain(failure);
    if (error.reason === "SEQUENCE_AHEAD") game.afterSequence = undefined;
    else await recoverFrom(error);
  } finally {
    clearTimeout(silence);
    stream.cancel();
  }
}

async function play(gameId) {
  const game = { gameId, moves: 0 };
  for (;;) {
    if (game.command) await settle(game);
    const stream = table.Play(headers(game));
    stream.write({ join: { gameId, afterSequence: game.afterSequence } });
    let latest;
    for await (const { update, answer } of listen(stream, game)) {
      if (!latest && game.seat !== undefined)
        console.log(`Reconnected at event ${update.sequence}`);
      latest = update ?? latest;
      game.seat ??= latest.view.seat;
      game.afterSequence = latest.sequence;
      const over = latest.phase === "PHASE_OVER";
      if (game.command && (answer || over)) await settle(game, answer);
      if (over) return { ...game, ...(latest.view?.ended ?? latest.events.at(-1).gameEnded) };
      // After an error, the latest update may be out of date, so join again for a fresh one.
      if (answer?.error) break;
      if (game.command) continue;
      game.command = chooseCommand(latest, game.seat);
      if (game.command) stream.write({ command: game.command });
    }
  }
}

try {
  ({ session } = await call(accounts, "SignInAsGuest", { name: "Nodey" }));
  const { room } = await call(lobby, "CreateRoom", { requestId: randomUUID(), seats: 2 });
  const { gameId } = (await call(lobby, "StartGame", { roomId: room.id, bots: ["normal"] })).room;
  const { seat, moves, result } = await play(gameId);
  const outcome = result ? `I came in place ${result.standings[seat]}` : "an operator stopped it";
  console.log(`Game ${gameId}: ${outcome} after ${moves} moves of mine`);
} catch (error) {
  console.error(`Giving up: ${error.message}`);
  process.exit(1);
}
