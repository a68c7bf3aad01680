// Cuts names short without losing what tells them apart.

/**
 * @param {string} one
 * @param {string} other
 */
function sharedLength(one, other) {
  let length = 0;
  while (length < one.length && one[length] === other[length]) length++;
  return length;
}

/**
 * Returns at most so many characters, which have the one at a place. They start at a word if they can.
 * @param {string} name
 * @param {number} place
 * @param {number} most
 */
function around(name, place, most) {
  const words = [0, ...[...name.slice(0, place).matchAll(/[-/._ ]/g)].map(({index}) => index + 1)];
  const start = words.find((word) => name.length - word < most) ?? words.findLast((word) => place - word < most - 2) ?? Math.min(place - 1, name.length - most + 1);
  const text = (start > 0 ? '…' : '') + name.slice(start);
  return {start, text: text.length <= most ? text : `${text.slice(0, most - 1)}…`};
}

/**
 * Returns a name in at most so many characters, which keep where it first and last parts from the others.
 * @param {string} name
 * @param {string[]} all Those that are shown with it.
 * @param {number} most
 */
export function shortened(name, all, most) {
  const places = all.filter((other) => other !== name).map((other) => sharedLength(name, other));
  const [first, last] = [Math.min(name.length, ...places), Math.max(0, ...places)];
  if (name.length <= most) return name;
  if (last < most - 1) return `${name.slice(0, most - 1)}…`;
  const one = around(name, last, most);
  if (one.start <= first || most < 9) return one.text;
  const end = around(name, last, Math.ceil(most / 2) + 1);
  return around(name.slice(0, end.start), first, most - end.text.length + 1).text.replace(/…?$/, '').slice(0, most - end.text.length) + end.text;
}
