// @ts-nocheck
// A list that the server filters, sorts and pages. Its state is in the address.

import {change, currentAddress} from './address.js';
import {useAnswer} from './answer.js';
import {SearchBox, toolbar} from './controls.js';
import {count, counted} from './format.js';
import {component, fragment, tags, useRef} from './html.js';
import {Panel, isPartial} from './panel.js';

const {button, div, option, p, select, span, table, tbody, td, th, thead, tr} = tags;

const PAGE_SIZES = [25, 100, 500];

/** The changes to an address that put its main list back at the start. */
export const UNARRANGED = {sort: null, reverse: null, at: null};

/**
 * Reads a list's state. A view with several gives each an `id`. A sort is the path of a field, or
 * two with a colon between them for a share.
 */
export function listState({id = '', sort: usualSort = '', limit: usualLimit = PAGE_SIZES[0]} = {}) {
  const nameOf = (part) => id ? `${id}.${part}` : part;
  const read = (part) => currentAddress()[nameOf(part)];
  const named = (parts) => Object.fromEntries(Object.entries(parts).map(([part, value]) => [nameOf(part), value]));
  const sort = read('sort') ?? usualSort;
  const [path, per] = sort.split(':');
  const paging = {sort: path || null, per, reverse: Boolean(read('reverse')), filter: read('filter'), at: read('at'), limit: Number(read('limit') ?? usualLimit)};
  return {
    sort, paging, usualLimit,
    addressWith: (parts) => ({...currentAddress(), ...named(parts)}),
    set: (parts, replace) => change(named({at: null, ...parts}), replace),
  };
}

export function filterBox(state, noun) {
  // One step of Back undoes all the typing.
  const onSearch = (text) => state.set({filter: text || null}, Boolean(state.paging.filter));
  return SearchBox({placeholder: `Filter ${noun}s`, value: state.paging.filter, onSearch});
}

export function pager(state, {offset, total, rows, previous, next, last}, noun) {
  const end = offset + rows.length;
  function turn(at, panel) {
    if (panel.getBoundingClientRect().top < 0) panel.scrollIntoView();
    state.set({at: at || null});
  }

  const step = (text, at, isPossible) =>
    button({'aria-disabled': !isPossible, 'onClick': ({target}) => isPossible && turn(at, target.closest('section'))}, text);
  const sizes = [...new Set([state.usualLimit, state.paging.limit, ...PAGE_SIZES])].toSorted((a, b) => a - b);
  return div({'class': 'pager', 'role': 'group', 'aria-label': `Pages of ${noun}s`},
      span(rows.length === total ? counted(total, noun) : `${count(offset + 1)}–${count(end)} of ${counted(total, noun)}`),
      total > Math.min(rows.length, state.usualLimit) && span({class: 'steps'},
          step('First', '', offset > 0), step('Previous', previous, offset > 0),
          step('Next', next, end < total), step('Last', last, end < total),
          select({'aria-label': 'Rows on a page', 'value': state.paging.limit, 'onChange': ({target}) => state.set({limit: target.value})},
              sizes.map((size) => option({value: size}, `${size} rows`)))));
}

const classOf = ({isAmount, isMinor}) => `${isAmount ? 'amount' : ''} ${isMinor ? 'minor' : ''}`;

function heading(column, state) {
  const {title, sort, isAmount, descends = isAmount} = column;
  const properties = {key: title, scope: 'col', class: classOf(column)};
  if (sort === undefined || !state) return th(properties, title);
  const isChosen = sort === state.sort;
  const direction = Boolean(descends) === state.paging.reverse ? 'ascending' : 'descending';
  return th({...properties, 'aria-sort': isChosen ? direction : null},
      button({onClick: () => state.set({sort, reverse: isChosen && !state.paging.reverse})}, title));
}

/**
 * A column has a `title`, a `cell(row, index)`, and a `sort` if it can be sorted. One that `isAmount` is set to the
 * right, and it `descends` at first. A narrow window leaves out one that `isMinor`, and any window one that is false.
 */
export function grid({columns, rows, keyOf, state = undefined}) {
  const shown = columns.filter(Boolean);
  // It may scroll sideways, which the keyboard can do only once it has the focus.
  return div({class: 'grid', tabIndex: state ? null : 0}, table(
      thead(tr(shown.map((column) => heading(column, state)))),
      tbody(rows.map((row, index) => tr({key: keyOf(row)}, shown.map((column) =>
        td({key: column.title, class: classOf(column)}, column.cell(row, index))))))));
}

/** Says that a list is empty, but never that there is nothing if some of it could not be read. */
export function nothing(data, state, noun, usual = `There are no ${noun}s.`) {
  if (state.paging.filter) return p({class: 'faint'}, `No ${noun} matches the filter.`);
  return isPartial(data) ? p({class: 'warning'}, `No ${noun}s are among what could be read.`) : usual && p({class: 'faint'}, usual);
}

/**
 * A panel that is one list: a table of `columns`, or else each row as `item` draws it. `columns`, `lead`,
 * `above` and `below` are functions of the answer. One that `isOptional` is left out while it is empty.
 */
export const ListPanel = component(({title, route, parameters, paging, noun, columns, item, keyOf, controls, lead, above, below, empty, ...list}) => {
  const state = listState(list);
  const answer = useAnswer(route, parameters, {...state.paging, ...paging});
  const total = answer.data?.page.total;
  const filter = useKept(!list.unfiltered && (state.paging.filter || total > (list.id ? state.usualLimit : 1))) && filterBox(state, noun);
  const rowsOf = (data) => item ?
    div(data.page.rows.map((row) => fragment({key: keyOf?.(row)}, item(row, data)))) :
    grid({columns: columns(data), rows: data.page.rows, keyOf, state});
  return (!list.isOptional || filter || total > 0) && Panel({
    title, answer, lead,
    controls: (filter || controls) && toolbar(filter, controls),
    draw: (data) => fragment(
        above?.(data),
        total === 0 ? nothing(data, state, noun, empty) : fragment(rowsOf(data), (!item || total > data.page.rows.length) && pager(state, data.page, noun)),
        below?.(data)),
  });
});

/** Once true, it stays true: a box must not vanish while somebody clears it. */
function useKept(condition) {
  const kept = useRef(false);
  return kept.current ||= Boolean(condition);
}
