// @ts-nocheck
// Amounts of a resource, beside the share that they are of a whole.

import {amount, count, percent} from './format.js';
import {badge, faint, tags} from './html.js';

const {b, div, p} = tags;

/** The share from which a node or a pool counts as full. */
const FULL = 0.9;

export const toneOf = (share) => share > 1 ? 'error' : share >= FULL ? 'warning' : 'plain';

const across = (share) => `${100 * Math.min(1, share)}%`;

/** Draws a share of the width in a tone, with a line at `mark`. Several parts are each a class name and a share. */
export function bar(parts, {tone = 'plain', mark = 0} = {}) {
  return div({'class': 'bar', 'aria-hidden': true},
      (Array.isArray(parts) ? parts : [[tone, parts]]).map(([name, share]) => div({class: `part ${name}`, style: {width: across(share)}})),
      mark > 0 && div({class: 'mark', style: {left: across(mark)}}, percent(mark)));
}

/** A part that `isPartial` covers only some of the pods, so the truth may be more. One that `isOfSum` cannot be too full. */
export function meter(part, whole, unit, {isPartial = false, isOfSum = false} = {}) {
  if ((part ?? null) === null) return faint('not known');
  const mark = isPartial && [' ', badge('warning', 'partial')];
  const spelled = `${isPartial ? '≥ ' : ''}${amount(part, unit)}`;
  if ((whole ?? null) === null) return div(spelled, mark);
  const share = part && part / whole;
  const tone = isOfSum ? 'plain' : toneOf(share);
  return div({class: 'meter'},
      b({class: tone}, percent(share)), ' ', faint(`${spelled} of ${amount(whole, unit)}${isOfSum ? ' in all' : ''}`), mark, bar(share, {tone}));
}

export const titleOf = (resource) => ({cpu: 'CPU', memory: 'Memory'})[resource] ?? resource;

/** Returns the resources that a person would care for. An idle GPU is one, and an idle disk is not. */
export function resourcesInPlay({resources}) {
  return Object.keys(resources).filter((name) => {
    const {requests, limits, used, allocatable} = resources[name];
    return name === 'cpu' || name === 'memory' || requests || limits || used || (allocatable && !name.endsWith('storage'));
  });
}

export function usageNotice({podsWithoutUsage, podCount}) {
  return podsWithoutUsage > 0 && p({class: 'faint'}, `Usage is not known for ${count(podsWithoutUsage)} of ${count(podCount)} pods.`);
}
