import {Age, useSecondsSince} from './age.js';
import {Source} from './answer.js';
import {duration} from './format.js';
import {component, faint, printable, tags, useContext, useRef} from './html.js';

const {button, details, div, h2, li, section, summary, ul} = tags;

/** @typedef {{name: string, state: string, message?: string}} SourceStatus */

/**
 * What `useAnswer` returns.
 * @typedef {{data?: any, trueAt?: number, failure?: Error, step?: string, awaited?: boolean, renew: () => void}} Answer
 */

/** @param {string} text */
const lines = (text) => text.split('\n').map((line) => div(line));

/**
 * Each source, with its state and why.
 * @param {SourceStatus[]} sources
 */
export const sourceList = (sources) => ul(sources.map(({name, state, message}) =>
  li({key: name + state, class: state === 'synced' ? '' : 'warning'}, `${name}: ${state}`, message && lines(message))));

/** @param {SourceStatus[]} sources */
export function namesOf(sources) {
  const names = [...new Set(sources.map((source) => source.name))];
  return names.length > 3 ? `${names.slice(0, 2).join(', ')} and ${names.length - 2} more` : names.join(', ');
}

/** @param {{behind: SourceStatus[]}} data */
export const isPartial = ({behind}) => behind.some((source) => source.state !== 'stale');

/** @param {{behind: SourceStatus[]}} data */
export const doubtOf = (data) => data.behind.length > 0 && (isPartial(data) ? 'Not whole' : 'Not current');

/** @param {{behind: SourceStatus[]}} data */
function doubts(data) {
  const first = data.behind.find((source) => source.state !== 'stale') ?? data.behind[0];
  const why = first.message?.split('\n')[0] ?? `${first.name} is ${first.state}`;
  return details({class: 'notice warning'}, summary(`${doubtOf(data)}: ${why}`), sourceList(data.behind));
}

/** Shows that a report is being run, for how long, and its latest step. */
export const Progress = component((/** @type {Answer} */ {step}) => {
  const seconds = useSecondsSince(useRef(Date.now()).current);
  return div({'class': 'progress faint', 'aria-busy': true}, step || 'Working it out…', seconds >= 1 && ` ${duration(seconds)}`);
});

/**
 * One answer, under its title and its age. A failure is told above the last good picture. The `controls`
 * are always shown. Once there is an answer, `lead(data)` goes above them and `draw(data)` below.
 * @type {(given: {title: string, answer: Answer, controls?: unknown, lead?: (data: any) => unknown,
 *     draw?: (data: any) => unknown}) => unknown}
 */
export const Panel = component(({title, answer, controls, lead, draw}) => {
  const {savedAt} = useContext(Source);
  const {data, trueAt, failure, awaited, renew} = answer;
  const isBehind = data?.behind.length > 0;
  return section({'aria-label': printable(title), 'aria-busy': Boolean(awaited || !(data || failure))},
      div({class: 'heading'},
          h2(title),
          data && div({class: 'age'},
              data.recording ? faint(`from ${data.recording}`) : Age({trueAt, doubtful: isBehind || failure}),
              !savedAt && [' ', button({class: 'quiet', onClick: renew}, 'Refresh')])),
      failure && div({class: 'notice error', role: 'alert'}, lines(failure.message)),
      isBehind && doubts(data),
      data && lead?.(data),
      controls,
      data ? div({class: 'answer'}, draw?.(data)) : !failure && Progress(answer));
});
