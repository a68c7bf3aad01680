// @ts-nocheck
// Spells figures as the command line does.

export const count = (number) => number.toLocaleString('en');

export const counted = (number, noun) => `${count(number)} ${noun}${number === 1 ? '' : 's'}`;

export function percent(share) {
  if (!Number.isFinite(share)) return 'no room';
  return share > 0 && share < 0.005 ? '<1%' : `${count(Math.round(100 * share))}%`;
}

const SUFFIXES = {n: 1e-9, u: 1e-6, m: 1e-3, k: 1e3};
[...'KMGTPE'].forEach((letter, index) => Object.assign(SUFFIXES, {[letter]: 1e3 ** (index + 1), [`${letter}i`]: 1024 ** (index + 1)}));

/** Spells one of Kubernetes' quantities in cores or in binary units, however it was written. */
export function quantity(text, resource) {
  const [, digits, suffix] = text.match(/^(.*?)([a-zA-Z]*)$/);
  const value = Number(digits) * (SUFFIXES[suffix] ?? 1);
  return /^(memory|hugepages-.*|.*storage)$/.test(resource) ? bytes(value) : count(value);
}

export function bytes(size) {
  let power = 0;
  while (Math.abs(size) / 1024 ** power >= 1023.95 && power < 6) power++;
  return power ? `${(size / 1024 ** power).toFixed(1)} ${'KMGTPE'[power - 1]}iB` : `${Math.round(size)} B`;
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

export const listed = (items) => new Intl.ListFormat('en-GB').format(items.filter(Boolean));

export const capitalised = (text) => text[0].toUpperCase() + text.slice(1);
