// @ts-nocheck
// Keeps one request's answer current for as long as it is on the page.

import {component, createContext, useContext, useLayoutEffect, useRef, useState} from './html.js';

const POLL_MILLIS = 3000;
const SOON_MILLIS = 400;
const MOST_REMEMBERED = 60;

/** What answers: `ask(route, parameters, paging)`, the `reports` and `views` that it has, and `savedAt` if it is a file. */
export const Source = createContext();

export const withSource = (value, child) => component(Source.Provider)({value}, child);

export function useServes() {
  const {reports} = useContext(Source);
  return (name) => reports.some((report) => report.name === name);
}

/** The latest answers by request, so that Back draws at once. */
const remembered = new Map();

function remember(request, answer) {
  remembered.delete(request);
  remembered.set(request, answer);
  if (remembered.size > MOST_REMEMBERED) remembered.delete(remembered.keys().next().value);
}

/** Repeats a turn, which gives the pause before the next, and returns what stops it. A hidden tab rests. */
function repeat(turn) {
  let stopped = false;
  const isStopped = () => stopped;
  (async () => {
    for (let first = true; !isStopped(); first = false) {
      const pause = document.hidden && !first ? SOON_MILLIS : await turn(isStopped);
      await new Promise((resolve) => setTimeout(resolve, pause));
    }
  })();
  return () => stopped = true;
}

/**
 * Returns the latest `data` with the time when it was `trueAt`, and the latest `failure` or `step`. While
 * another page of the same list is `awaited`, it still has the data of the one before.
 */
export function useAnswer(route, parameters = {}, paging = {}) {
  const {ask} = useContext(Source);
  const subject = JSON.stringify([route, parameters]);
  const request = JSON.stringify([subject, paging]);
  const [latest, setLatest] = useState({});
  const [renewals, setRenewals] = useState(0);
  const wantsFresh = useRef(false);

  useLayoutEffect(() => repeat(async (isStopped) => {
    const fresh = wantsFresh.current;
    wantsFresh.current = false;
    let pause = POLL_MILLIS;
    let failure;
    let step;
    const askedAt = Date.now();
    try {
      const data = await ask(route, parameters, {...paging, fresh});
      step = data.step;
      if (data.renewing) pause = SOON_MILLIS;
      // The server waits a moment for a first result, unless it has yet to read its sources.
      if (data.pending) pause = Math.max(0, askedAt + SOON_MILLIS - Date.now());
      else remember(request, {data, trueAt: Date.now() - 1000 * (data.ageSeconds ?? 0)});
    } catch (cause) {
      failure = cause;
      if (failure.isFinal) remembered.delete(request);
    }
    if (!isStopped()) setLatest({subject, request, failure, step, ...remembered.get(request)});
    return pause;
  }), [request, renewals]);

  function renew() {
    wantsFresh.current = true;
    setRenewals(renewals + 1);
  }

  if (latest.request === request) return {...latest, renew};
  if (remembered.has(request)) return {...remembered.get(request), renew};
  return latest.subject === subject ? {...latest, awaited: true, renew} : {renew};
}
