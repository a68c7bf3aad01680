// The change that a drain or a plan is about: nodes to take out, and the VPAs' proposals.

import {change, choice, component, link, tags, toggle, toolbar, useAnswer, useServes, useState} from 'plimsoll';

const {button, datalist, div, form, input, option, section, span} = tags;

/** @typedef {import('plimsoll').Address} Address */
/** @typedef {{by: string, name: string, selector: string}} Group */

/**
 * Returns the names and selectors of the nodes. A selector may have commas, so semicolons part them.
 * @param {Address} address
 */
export const chosenIn = ({nodes = ''}) => nodes.split(';').filter(Boolean);

/** @param {Address} address */
export const parametersOf = (address) => ({['lose' in address ? 'lose' : 'without']: chosenIn(address), withVpa: 'withVpa' in address});

/**
 * Leads to the other view of the same change.
 * @param {string} view
 * @param {Address} address
 * @param {string} text
 */
export const sameIn = (view, {nodes, lose, withVpa}, text) => link({view, nodes, lose, withVpa}, text);

const choose = (/** @type {string[]} */ all) => change({nodes: [...new Set(all)].join(';') || null, at: null});

const NodeBox = component((/** @type {{onChoose: (name: string) => void}} */ {onChoose}) => {
  const [typed, setTyped] = useState('');
  /** @type {string[]} */
  const names = useAnswer('page/node-choices', {}, {list: 'nodes', filter: typed || null, limit: 20}).data?.page.rows ?? [];

  /** @param {Event} event */
  function onSubmit(event) {
    event.preventDefault();
    if (typed.trim()) onChoose(typed.trim());
    setTyped('');
  }

  const onInput = (/** @type {{target: HTMLInputElement}} */ {target}) => setTyped(target.value);
  return form({class: 'choice', onSubmit},
      input({'aria-label': 'A node or a selector', 'placeholder': 'A node or a selector', 'list': 'node-names', 'value': typed, onInput}),
      datalist({id: 'node-names'}, names.map((value) => option({value}))), button('Add'));
});

export const ScenarioForm = component((/** @type {{address: Address, children?: unknown}} */ {address, children}) => {
  const serves = useServes();
  /** @type {Group[]} */
  const groups = useAnswer('page/node-choices', {}, {list: 'groups', limit: 40}).data?.page.rows ?? [];
  const chosen = chosenIn(address);
  const chip = (/** @type {string} */ value, text = value) => button({
    'key': value, 'aria-pressed': chosen.includes(value),
    'onClick': () => choose(chosen.includes(value) ? chosen.filter((other) => other !== value) : [...chosen, value]),
  }, text);
  const chips = (/** @type {string} */ by, /** @type {string} */ title) => groups.some((group) => group.by === by) &&
    div({'class': 'choice', 'role': 'group', 'aria-label': title},
        span({class: 'faint'}, title), groups.filter((group) => group.by === by).map((group) => chip(group.selector, group.name)));
  return section({'aria-label': 'The change', 'class': 'scenario'},
      toolbar(
          tags.b('Take out'), chips('zone', 'Zones'), chips('pool', 'Pools'),
          div({class: 'choice'}, span({class: 'faint'}, 'Nodes'),
              chosen.filter((value) => !groups.some((group) => group.selector === value)).map((value) => chip(value)),
              NodeBox({onChoose: (/** @type {string} */ name) => choose([...chosen, name])}))),
      toolbar(
          chosen.length > 0 &&
            choice('They are', {'': 'Drained', 'true': 'Lost at once'}, 'lose' in address ? 'true' : '', (/** @type {string} */ lose) => change({lose: lose || null})),
          children,
          serves('vpa audit') && toggle('With the VPAs’ proposals', 'withVpa', address)));
});
