// @ts-nocheck
// What surrounds every view: the name, the search box, the state of the sources, and the tabs.

import {go, hrefOf} from './address.js';
import {SearchBox} from './controls.js';
import {component, fragment, printable, tags, useEffect} from './html.js';

const {a, div, h1, header, main, nav} = tags;

function focusSearch(event) {
  if (event.key === '/' && !event.target.matches('input')) {
    event.preventDefault();
    document.getElementById('search').select();
  }
}

/** A tab has a `title` and an `address`. The view is made afresh whenever its `identity` changes. */
export const Frame = component(({address, title, identity, tabs, status, searchHint, children}) => {
  useEffect(() => addEventListener('keydown', focusSearch), []);
  useEffect(() => {
    document.title = `${printable(title)} · Plimsoll`;
  }, [title]);
  const isSearching = address.view === 'search';
  const onSearch = (q) => go({view: 'search', q}, isSearching);
  return fragment(
      header(
          div({class: 'top'},
              h1(a({href: '#'}, 'Plimsoll')),
              div({role: 'search'}, SearchBox({id: 'search', placeholder: searchHint, value: isSearching ? address.q : '', onSearch})),
              status),
          nav({'class': 'tabs', 'aria-label': 'Views'}, tabs.map((tab) =>
            a({'key': tab.title, 'href': hrefOf(tab.address), 'aria-current': tab.title === title ? 'page' : null}, tab.title)))),
      main({tabIndex: -1}, fragment({key: identity}, children)));
});
