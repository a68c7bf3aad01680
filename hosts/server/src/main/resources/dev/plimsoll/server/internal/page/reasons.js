// @ts-nocheck
import {count, counted} from './format.js';
import {detail, tags} from './html.js';

const {b, div, p} = tags;

export function reason({code, message, fix, nodes}) {
  return div({class: 'reason'},
      b(code), nodes ? ` on ${counted(nodes, 'node')}: ` : ': ', message, fix && detail(b('Fix: '), fix));
}

/** The reasons in a field of an answer, of which the server may have sent only the first. */
export function reasonsIn(data, field = 'reasons') {
  const more = (data[`${field}Count`] ?? 0) - data[field].length;
  return div(data[field].map(reason), more > 0 && p({class: 'faint'}, `There are ${count(more)} more like these.`));
}
