// @ts-nocheck
import {Source} from './answer.js';
import {duration} from './format.js';
import {component, tags, useContext, useEffect, useState} from './html.js';

/** Returns the seconds since a time, and draws again each second. */
export function useSecondsSince(time) {
  const [, setTick] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setTick((tick) => tick + 1), 1000);
    return () => clearInterval(timer);
  }, []);
  return Math.max(0, Date.now() - time) / 1000;
}

/** How old some figures are. It counts on by itself, whether or not the server answers. */
export const Age = component(({trueAt, doubtful}) => {
  const {savedAt} = useContext(Source);
  const seconds = useSecondsSince(trueAt);
  return tags.span({class: doubtful ? 'warning' : 'faint'}, savedAt ? `as of ${savedAt}` : `as of ${duration(seconds)} ago`);
});
