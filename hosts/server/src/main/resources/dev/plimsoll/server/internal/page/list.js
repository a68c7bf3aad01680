// @ts-nocheck
// A list that the server filters, sorts and pages. Its state is in the address.

import {change, currentAddress} from './address.js';
import {useAnswer} from './answer.js';
import {SearchBox, toolbar} from './controls.js';
import {count, counted} from './format.js';
import {component, fragment, tags, useRef} from './html.js';
import {Panel} from './panel.js';

const {button, div, nav, option, p, select, span, table, tbody, td, th, thead, tr} = tags;

const PAGE_SIZES = [25, 100, 500];

/** The changes to an address that put its main list back at the start. */
export const UNARRANGED = {sort: null, reverse: null, at: null};

/**
 * Reads a list's state. A view with several gives each an `id`. A sort is the path of a field, or
 * two with a colon between them for a share.
 */
export function listState({id, sort: usualSort = '', limit: usualLimit = PAGE_SIZES[0]} = {}) {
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
  const step = (text, at, isPossible) =>
    button({'aria-disabled': !isPossible, 'onClick': () => isPossible && state.set({at: at || null})}, text);
  const sizes = [...new Set([state.usualLimit, state.paging.limit, ...PAGE_SIZES])].sort((a, b) => a - b);
  return nav({'class': 'pager', 'aria-label': `Pages of ${noun}s`},
      span(rows.length === total ? counted(total, noun) : `${count(offset + 1)}–${count(end)} of ${counted(total, noun)}`),
      total > Math.min(rows.length, state.usualLimit) && span({class: 'steps'},
          step('First', '', offset > 0), step('Previous', previous, offset > 0),
          step('Next', next, end < total), step('Last', last, end < total),
          select({'aria-label': 'Rows on a page', 'value': state.paging.limit, 'onChange': ({target}) => state.set({limit: target.value})},
              sizes.map((size) => option({value: size}, `${size} rows`)))));
}

function heading({title, sort, isAmount, descends = isAmount}, state) {
  const properties = {key: title, scope: 'col', class: isAmount ? 'amount' : ''};
  if (sort === undefined || !state) return th(properties, title);
  const isChosen = sort === state.sort;
  const direction = Boolean(descends) === state.paging.reverse ? 'ascending' : 'descending';
  return th({...properties, 'aria-sort': isChosen ? direction : null},
      button({onClick: () => state.set({sort, reverse: isChosen && !state.paging.reverse})}, title));
}

/**
 * A column has a `title`, a `cell(row, index)`, and a `sort` if it can be sorted. One that
 * `isAmount` is set to the right, and it `descends` at first. A column that is false is left out.
 */
export function grid({columns, rows, keyOf, state}) {
  const shown = columns.filter(Boolean);
  return div({class: 'grid'}, table(
      thead(tr(shown.map((column) => heading(column, state)))),
      tbody(rows.map((row, index) => tr({key: keyOf(row)}, shown.map(({title, cell, isAmount}) =>
        td({'key': title, 'data-title': title, 'class': isAmount ? 'amount' : ''}, div(cell(row, index)))))))));
}

export function nothing(state, noun, usual) {
  return p({class: 'faint'}, state.paging.filter ? `No ${noun} matches the filter.` : usual ?? `There are no ${noun}s.`);
}

/** A panel that is one list. `columns`, `above` and `below` are functions of the answer. */
export const ListPanel = component(({title, route, parameters, paging, noun, columns, keyOf, controls, above, below, empty, unfiltered, ...list}) => {
  const state = listState(list);
  const answer = useAnswer(route, parameters, {...state.paging, ...paging});
  const isWorthFiltering = !unfiltered && (!list.id || state.paging.filter || answer.data?.page.total > state.usualLimit);
  const filter = useKept(isWorthFiltering) && filterBox(state, noun);
  return Panel({
    title, answer,
    controls: (filter || controls) && toolbar(filter, controls),
    draw: (data) => fragment(
        above?.(data),
        data.page.total === 0 ? nothing(state, noun, empty) :
          fragment(pager(state, data.page, noun), grid({columns: columns(data), rows: data.page.rows, keyOf, state})),
        below?.(data)),
  });
});

/** Once true, it stays true: a box must not vanish while somebody clears it. */
function useKept(condition) {
  const kept = useRef(false);
  return kept.current ||= Boolean(condition);
}
