// What a screen opens with: its verdict, its large figures, and its findings.

import {Age} from './age.js';
import {hrefOf} from './address.js';
import {count, counted} from './format.js';
import {badge, component, detail, tags} from './html.js';
import {Progress, doubtOf} from './panel.js';

const {a, b, code, div, p} = tags;

/** @typedef {'error' | 'warning' | 'good' | 'plain'} Tone */
/** @typedef {{code: string, message: string, fix?: string | null, nodes?: number | null}} Reason */

/**
 * @typedef {object} Figure
 * @property {string} label
 * @property {unknown} value
 * @property {unknown} [unit] What follows the value, in smaller type.
 * @property {Tone} [tone]
 * @property {unknown} [note] What goes beneath, such as a bar.
 * @property {object} [address] Where it leads.
 */

/**
 * The answer in one sentence, and then what qualifies it.
 * @param {Tone} tone
 * @param {unknown} answer
 * @param {...unknown} more
 */
export const verdict = (tone, answer, ...more) => div({class: `verdict ${tone}`}, p(b(answer)), more.some(Boolean) && div({class: 'faint'}, more));

/** @param {Figure} given */
export function figure({label, value, unit, tone = 'plain', note, address}) {
  return div({key: label, class: `figure ${tone}`},
      div({class: 'label'}, address ? a({href: hrefOf(address)}, label) : label),
      div({class: 'value'}, b(value), unit && [' ', unit]),
      note && detail(note));
}

/** @param {(Figure | false)[]} all */
export const figures = (all) => div({class: 'figures'}, all.map((one) => one && figure(one)));

/**
 * The figures of one answer, outside any panel. Each says for itself if it is not whole or current.
 * @type {(given: {label: string, answer: import('./panel.js').Answer, draw: (data: any) => Figure[]}) => unknown}
 */
export const Figures = component(({label, answer, draw}) => {
  const {data, failure, trueAt} = answer;
  if (!data) return figure(failure ? {label, value: '?', note: failure.message} : {label, value: '…', note: Progress(answer)});
  const doubt = failure ? 'Not current' : doubtOf(data);
  const mark = doubt && div(badge('warning', doubt), ' ', !data.recording && Age({trueAt, doubtful: true}));
  return draw(data).map((one) => figure({...one, tone: doubt && one.tone === 'good' ? 'plain' : one.tone, note: [one.note, mark]}));
});

/**
 * Sets what a message has between backticks as code.
 * @param {string} text
 */
export const prose = (text) => text.split(/`([^`]+)`/).map((part, index) => index % 2 ? code(part) : part);

/** @param {unknown} text */
export const fix = (text) => div({class: 'fix'}, b('Fix: '), text);

/** @param {Reason} given */
export function reason({code: name, message, fix: remedy, nodes}) {
  return div({class: 'reason'}, b(name), nodes ? ` on ${counted(nodes, 'node')}: ` : ': ', prose(message), remedy && fix(prose(remedy)));
}

/**
 * The reasons in a field of an answer, of which the server may have sent only the first.
 * @param {Record<string, any>} data
 */
export function reasonsIn(data, field = 'reasons') {
  const more = (data[`${field}Count`] ?? 0) - data[field].length;
  return div({class: 'faint'}, data[field].map(reason), more > 0 && p(`There are ${count(more)} more like these.`));
}

/**
 * One thing that is wrong: what it is about, how far it reaches, and then why and what to do.
 * @param {{tone: Tone, word?: string, subject: unknown, reach?: unknown}} heading
 * @param {...unknown} body
 */
export function finding({tone, word = tone, subject, reach}, ...body) {
  return div({class: `finding ${tone}`},
      div({class: 'subject'}, badge(tone, word), ' ', subject, reach && [' ', tags.span({class: 'reach'}, '· ', reach)]), body);
}
