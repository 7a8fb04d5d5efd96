// The load of `wye bench` on boardgame.io, with a game that has no rules. Prints the result as JSON.
// Usage: NODE_PATH=FOLDER/node_modules node boardgame_io.cjs PORT MATCHES SECONDS [FLAT_FILE_FOLDER]
const { fork } = require("node:child_process");
const { once } = require("node:events");

const [port, matches, seconds] = process.argv.slice(2, 5).map(Number);
const folder = process.argv[5];
const WARM_UP_MS = 2000;
const MOVES_IN_A_MATCH = 70; // About as many as a random game of YINSH, since a stored match grows with each.

async function serve() {
  const { Server, FlatFile } = require("boardgame.io/server");
  const game = {
    name: "count",
    setup: () => ({ count: 0 }),
    turn: { minMoves: 1, maxMoves: 1 },
    moves: {
      add: ({ G }) => {
        G.count += 1;
      },
    },
  };
  const db = folder ? new FlatFile({ dir: folder }) : undefined;
  const server = Server({ games: [game], db, origins: [] });
  await server.run(port);
  process.on("disconnect", () => process.exit());
  process.send("ready");
}

// Bare sockets, so that its client library's own work is not held against it.
async function playTable(table, began, latencies) {
  const { io } = require("socket.io-client");
  const options = { transports: ["websocket"], forceNew: true };
  const sockets = [0, 1].map(() => io(`http://127.0.0.1:${port}/count`, options));
  const heard = (socket, event) => new Promise((resolve) => socket.once(event, () => resolve(performance.now())));
  const until = began + seconds * 1000;
  for (let round = 0; performance.now() < until; round += 1) {
    const match = `m${table}-${round}`;
    for (const [seat, socket] of sockets.entries()) {
      socket.emit("sync", match, `${seat}`, undefined, 2);
      await heard(socket, "sync");
    }
    for (let move = 0; move < MOVES_IN_A_MATCH && performance.now() < until; move += 1) {
      const [seat, sent] = [move % 2, performance.now()];
      const shown = sockets.map((socket) => heard(socket, "update"));
      const action = { type: "MAKE_MOVE", payload: { type: "add", args: [], playerID: `${seat}` } };
      sockets[seat].emit("update", action, move, match, `${seat}`);
      const at = (await Promise.all(shown))[1 - seat];
      if (sent >= began) latencies.push(at - sent);
    }
  }
  for (const socket of sockets) socket.close();
}

async function drive() {
  const server = fork(__filename, process.argv.slice(2), { stdio: ["ignore", "ignore", "inherit", "ipc"] });
  await once(server, "message");
  const [began, latencies] = [performance.now() + WARM_UP_MS, []];
  await Promise.all(Array.from({ length: matches }, (_, table) => playTable(table, began, latencies)));
  server.disconnect();
  latencies.sort((a, b) => a - b);
  const [p50_ms, p99_ms] = [0.5, 0.99].map((share) => +latencies[Math.floor(share * latencies.length)].toFixed(1));
  console.log(JSON.stringify({ actions: latencies.length, per_second: latencies.length / seconds, p50_ms, p99_ms }));
}

(process.send ? serve : drive)();
