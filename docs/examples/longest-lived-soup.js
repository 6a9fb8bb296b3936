#!/usr/bin/env node
// Searches seeded 16 x 16 soups for the one that takes longest to settle, and leaves it in a
// session to watch. It needs Node 18 or later and a running daemon.
//
//     node longest-lived-soup.js [URL] [SOUPS]
//
// Set LIFED_TOKEN if the daemon has a token.

const [url = 'http://127.0.0.1:8080', soups = '1000'] = process.argv.slice(2);
const base = url.replace(/\/$/, '');
const token = process.env.LIFED_TOKEN;

const SOUP = { command: 'random', density: 0.5, region: { x: 0, y: 0, width: 16, height: 16 } };
const LOOK_AHEAD = 50_000;
const SESSIONS_AT_ONCE = 4;

/** @param {string} method @param {string} path @param {object} [body] */
async function call(method, path, body) {
  const reply = await fetch(`${base}/api/v1${path}`, {
    method,
    headers: token ? { Authorization: `Bearer ${token}` } : {},
    body: body && JSON.stringify(body),
  });
  const json = reply.status === 204 ? null : await reply.json();
  if (!reply.ok) {
    throw new Error(`${method} ${path}: ${json.detail}`);
  }
  return json;
}

async function search() {
  let nextSeed = 1;
  let best = { seed: 0, from: -1 };

  async function trySoups() {
    const { id } = await call('POST', '/sessions');
    while (nextSeed <= Number(soups)) {
      const seed = nextSeed++;
      await call('POST', `/sessions/${id}/commands`, { ...SOUP, seed });
      const { kind, from } = await call('GET', `/sessions/${id}/analysis?limit=${LOOK_AHEAD}`);
      if (kind === 'unknown') {
        console.log(`Seed ${seed} had not settled when the analysis stopped.`);
      } else if (from > best.from || (from === best.from && seed < best.seed)) {
        best = { seed, from };
      }
    }
    await call('DELETE', `/sessions/${id}`);
  }

  await Promise.all(Array.from({ length: SESSIONS_AT_ONCE }, trySoups));
  return best;
}

async function main() {
  const { seed, from } = await search();
  const { id } = await call('POST', '/sessions', { name: `Soup ${seed}` });
  await call('POST', `/sessions/${id}/commands`, { ...SOUP, seed });
  console.log(`Of ${soups} soups, seed ${seed} lives longest: ${from} generations.`);
  console.log(`Watch it at ${base}/s/${id}`);
}

main().catch((error) => {
  console.error(error.cause?.message ?? error.message);
  process.exit(1);
});
