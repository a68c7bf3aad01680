// @ts-nocheck
// The address holds all that says what is shown, so that each view can be shared and Back works.

import {useLayoutEffect, useState} from './html.js';

export const currentAddress = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

/** Leaves out what is null, undefined or false, and repeats the name for an array. */
export function queryOf(values) {
  return new URLSearchParams(Object.entries(values).flatMap(([name, value]) =>
    [value].flat().filter((one) => (one ?? false) !== false).map((one) => [name, one]))).toString();
}

export const hrefOf = (address) => `#${queryOf(address)}`;

const noteScroll = () => history.replaceState({scrollY}, '');

function visit(href, {top = 0, replace = false} = {}) {
  noteScroll();
  history[replace || href === location.hash ? 'replaceState' : 'pushState']({scrollY: top}, '', href);
  dispatchEvent(new PopStateEvent('popstate'));
}

/** Goes to another view. With `replace`, Back skips the present one. */
export const go = (address, replace) => visit(hrefOf(address), {replace});

/** Changes some of the address, and stays where it is on the page. */
export const change = (changes, replace) => visit(hrefOf({...currentAddress(), ...changes}), {top: scrollY, replace});

function followLink(event) {
  const link = event.target.closest('a[href^="#"]');
  if (link && !event.ctrlKey && !event.metaKey && !event.shiftKey && !event.altKey) {
    event.preventDefault();
    visit(link.getAttribute('href'), {top: 'stays' in link.dataset ? scrollY : 0});
  }
}

/** Returns the address, and draws again whenever it changes. Only the root uses it. */
export function useAddress() {
  const [address, setAddress] = useState(currentAddress);
  useLayoutEffect(() => {
    history.scrollRestoration = 'manual';
    addEventListener('popstate', () => setAddress(currentAddress()));
    addEventListener('click', followLink);
    addEventListener('scrollend', noteScroll);
  }, []);
  useLayoutEffect(() => scrollTo(scrollX, history.state?.scrollY ?? 0), [address]);
  return address;
}
