// @ts-nocheck
// Asks the server, and says in plain words why it gave no answer.

import {queryOf} from './address.js';

const PATIENCE_SECONDS = 5;

/** A failure that `isFinal` is about what was asked, so an earlier answer no longer holds. */
const failure = (message, isFinal = false) => Object.assign(new Error(message), {isFinal});

async function get(path) {
  try {
    // Not a relative URL, which fetch refuses if the page's own has a password in it.
    const response = await fetch(new URL(path, location.origin + location.pathname), {
      headers: {'X-Requested-With': 'fetch'},
      signal: AbortSignal.timeout(1000 * PATIENCE_SECONDS),
    });
    return {status: response.status, type: response.headers.get('Content-Type'), text: await response.text()};
  } catch (cause) {
    throw failure(cause.name === 'TypeError' ? 'The server cannot be reached.' : 'The server does not answer.');
  }
}

export async function askServer(route, parameters, paging) {
  const prefixed = Object.entries(paging).map(([name, value]) => [`page.${name}`, value]);
  const {status, type, text} = await get(`${route}?${queryOf({...parameters, ...Object.fromEntries(prefixed)})}`);
  if (status === 401) throw failure('The server refused the token. Reload the page to give it again.');
  if (type !== 'application/json') throw failure(`The server answered ${status}: ${text.trim().slice(0, 200)}`);
  const answer = JSON.parse(text);
  if (status !== 200) throw failure(answer.error.message, status < 500);
  return answer;
}
