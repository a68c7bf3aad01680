// What surrounds every view: the tabs, the trail, the search box and the state of the sources.

import {go, hrefOf} from './address.js';
import {SearchBox} from './controls.js';
import {slot} from './extensions.js';
import {component, fragment, printable, tags, useEffect} from './html.js';

const {a, bdi, button, circle, div, h1, header, kbd, main, nav, path, svg} = tags;

/** @typedef {import('./extensions.js').Step} Step */

/** A ship's load line. */
const mark = () => svg({'viewBox': '0 0 28 20', 'aria-hidden': true}, circle({cx: 14, cy: 10, r: 8}), path({d: 'M0 10h28'}));

const keys = () => div({class: 'keys'},
    div(kbd('↑'), kbd('↓'), ' rows'), div(kbd('Enter'), ' open'), div(kbd('Backspace'), ' up'), div(kbd('/'), ' search'));

/**
 * The `trail` starts at the first view and ends at this one, which is made afresh whenever its `identity` changes.
 * @type {(given: {address: Record<string, string>, trail: Step[], identity: unknown, tabs: Step[], cluster: unknown,
 *     status: unknown, searchHint: string, children?: unknown}, view: unknown) => unknown}
 */
export const Frame = component(({address, trail, identity, tabs, cluster, status, searchHint, children}) => {
  const title = [...trail.slice(trail.length > 1 ? 1 : 0).map((step) => printable(step.text)).toReversed(), 'Plimsoll'].join(' · ');
  useEffect(() => {
    document.title = title;
    const tab = document.querySelector(/** @type {'a'} */ ('.tabs [aria-current]'));
    tab?.parentElement?.scrollTo({left: tab.offsetLeft - innerWidth / 3});
  }, [title]);
  const isSearching = address.view === 'search';
  const onSearch = (/** @type {string} */ q) => go({view: 'search', q}, isSearching);
  const current = (trail[1] ?? trail[0]).text;
  return fragment(
      nav({'class': tabs.length ? 'side' : 'side bare', 'aria-label': 'Views'},
          button({class: 'skip', onClick: () => document.querySelector('main')?.focus()}, 'Skip to the view'),
          a({class: 'brand', href: '#'}, mark(), 'Plimsoll'),
          cluster,
          div({class: 'tabs'}, tabs.map((tab) =>
            a({'key': tab.text, 'href': hrefOf(tab.address), 'aria-current': tab.text === current ? 'page' : null}, tab.text))),
          keys()),
      header(
          nav({'class': 'trail', 'aria-label': 'Trail'},
              trail.slice(0, -1).map((step) => [a({href: hrefOf(step.address)}, step.text), tags.span({'aria-hidden': true}, ' › ')]),
              h1(bdi(trail.at(-1)?.text))),
          status,
          div({role: 'search'}, SearchBox({id: 'search', placeholder: searchHint, value: isSearching ? address.q : '', onSearch}))),
      main({tabIndex: -1}, slot('banner', address), fragment({key: identity}, children)));
});
