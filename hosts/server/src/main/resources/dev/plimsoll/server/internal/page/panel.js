// @ts-nocheck
import {Age} from './age.js';
import {Source} from './answer.js';
import {component, faint, printable, tags, useContext} from './html.js';

const {button, details, div, h2, li, p, section, summary, ul} = tags;

const lines = (text) => text.split('\n').map((line) => div(line));

/** Each source, with its state and why. */
export const sourceList = (sources) => ul(sources.map(({name, state, message}) =>
  li({key: name + state, class: state === 'synced' ? '' : 'warning'}, `${name}: ${state}`, message && lines(message))));

export function namesOf(sources) {
  const names = [...new Set(sources.map((source) => source.name))];
  return names.length > 3 ? `${names.slice(0, 2).join(', ')} and ${names.length - 2} more` : names.join(', ');
}

function doubts(behind) {
  const stale = behind.some((source) => source.state === 'stale');
  return details({class: 'notice warning'},
      summary(`${stale ? 'Not current' : 'Not whole'}: ${namesOf(behind)}`), sourceList(behind));
}

/**
 * One answer, under its title and its age. A failure is told above the last good picture.
 * `controls` are always shown, and `draw(data)` once there is an answer.
 */
export const Panel = component(({title, answer, controls, draw}) => {
  const {savedAt} = useContext(Source);
  const {data, trueAt, failure, awaited, renew} = answer;
  const isBehind = data?.behind.length > 0;
  return section({'aria-label': printable(title), 'aria-busy': Boolean(awaited || !(data || failure))},
      div({class: 'heading'},
          h2(title),
          data && div(data.recording ? faint(`from ${data.recording}`) : Age({trueAt, doubtful: isBehind || failure}), !savedAt && button({class: 'quiet', onClick: renew}, 'Refresh'))),
      controls,
      failure && div({class: 'notice error', role: 'alert'}, lines(failure.message)),
      isBehind && doubts(data.behind),
      data ? div({class: 'answer'}, draw(data)) : !failure && p({class: 'faint'}, 'Working it out…'));
});
