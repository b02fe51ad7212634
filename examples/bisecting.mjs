// Bisects thresholds against Halving, on Node 18 or later:  node bisecting.mjs URL TOKEN
const [url, token] = process.argv.slice(2);

async function call(method, path, body) {
  const reply = await fetch(`${url}/api/v1${path}`, {
    method,
    headers: { Authorization: `Bearer ${token}`, "Content-Type": "application/json" },
    body: JSON.stringify(body),
  });
  const answer = await reply.json();
  if (!reply.ok) throw new Error(`${answer.code}: ${answer.detail}`);
  return answer;
}

const r = 255;
const sandbox = { role: "nature", class: { kind: "thresholds", r }, opponent: "halving" };
const { id } = await call("POST", "/games", sandbox);
let [low, high] = [0, r + 1];
for (let t = 1; high - low > 1; t++) {
  const x = (low + high) >> 1;
  const { round } = await call("PUT", `/games/${id}/rounds/${t}`, { x, y: "opposite" });
  [low, high] = round.y === 1 ? [x, high] : [low, x];
}
const game = await call("POST", `/games/${id}/finish`);
console.log(`score ${game.score} (par ${game.par}). Replay: ${url}${game.replay}`);
