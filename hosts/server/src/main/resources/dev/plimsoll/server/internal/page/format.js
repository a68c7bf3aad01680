// @ts-nocheck
// Spells figures as the command line does.

export const count = (number) => number.toLocaleString('en');

export const counted = (number, noun) => `${count(number)} ${noun}${number === 1 ? '' : 's'}`;

export function percent(share) {
  if (!Number.isFinite(share)) return 'no room';
  return share > 0 && share < 0.005 ? '<1%' : `${count(Math.round(100 * share))}%`;
}

export function bytes(amount) {
  let power = 0;
  while (Math.abs(amount) / 1024 ** power >= 1023.95 && power < 6) power++;
  return power ? `${(amount / 1024 ** power).toFixed(1)} ${'KMGTPE'[power - 1]}iB` : `${Math.round(amount)} B`;
}

export function duration(seconds) {
  if (seconds < 120) return `${Math.floor(seconds)} s`;
  if (seconds < 2 * 3600) return `${Math.floor(seconds / 60)} min`;
  return seconds < 48 * 3600 ? `${(seconds / 3600).toFixed(1)} hours` : `${count(Math.floor(seconds / 86400))} days`;
}

/** Spells an amount of a node's resource, in a report's unit. */
export function amount(value, unit) {
  if (unit === 'nanocores') return count(Math.ceil(value / 1e6) / 1e3);
  return unit === 'bytes' ? bytes(value) : count(value);
}

export const capitalised = (text) => text[0].toUpperCase() + text.slice(1);
