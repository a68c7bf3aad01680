// @ts-nocheck
// Amounts of a resource, beside the share that they are of a whole.

import {amount, count, percent} from './format.js';
import {badge, faint, tags} from './html.js';

const {b, div, p} = tags;

/** Draws parts, each a class name and a share of the whole width. */
export function bar(...parts) {
  return div({'class': 'bar', 'aria-hidden': true},
      parts.map(([name, share]) => div({class: name, style: {width: `${100 * Math.min(1, share)}%`}})));
}

/** A part that `isPartial` covers only some of the pods, so the truth may be more. */
export function meter(part, whole, unit, isPartial) {
  if ((part ?? null) === null) return faint('not known');
  const mark = isPartial && [' ', badge('warning', 'partial')];
  const spelled = `${isPartial ? '≥ ' : ''}${amount(part, unit)}`;
  if ((whole ?? null) === null) return div(spelled, mark);
  const share = part && part / whole;
  return div({class: 'meter'},
      b({class: share > 1 ? 'error' : ''}, percent(share)), ' ', faint(`${spelled} of ${amount(whole, unit)}`), mark,
      bar([share > 1 ? 'over' : 'live', share]));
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
