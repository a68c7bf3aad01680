// Moves through the page as through ncdu: up and down its rows, in with Enter, and out with Backspace.

const ROWS = 'main tbody tr, main .finding';

/**
 * After a step in or out, the address that was left, until the new view has a row for the focus.
 * @type {string | undefined}
 */
let left;

/** @param {Element} row */
function focusOn(row) {
  const target = /** @type {HTMLElement} */ (row.querySelector('a[href]') ?? Object.assign(row, {tabIndex: -1}));
  target.focus({preventScroll: true});
  row.scrollIntoView({block: 'nearest'});
}

/**
 * Returns whether there was a row to go to. From outside the rows, that is the first that is in sight.
 * @param {Element} from
 * @param {number} step
 */
function move(from, step) {
  const rows = [...document.querySelectorAll(ROWS)].filter((row) => row.checkVisibility());
  const place = rows.findIndex((row) => row.contains(from));
  const start = from.closest('section:has(tbody tr, .finding)')?.getBoundingClientRect().top ?? 0;
  const row = place < 0 ? step > 0 && rows.find((one) => one.getBoundingClientRect().top >= start) : rows[place + step];
  if (row) focusOn(row);
  return Boolean(row);
}

/** @param {HTMLElement | null | undefined} link */
function follow(link) {
  left = location.hash;
  document.querySelector('main')?.focus({preventScroll: true});
  link?.click();
  return Boolean(link);
}

/**
 * Returns whether the key was taken.
 * @param {string} key
 * @param {HTMLElement} target
 */
function act(key, target) {
  if (target.matches('input:not([type=checkbox]), select, textarea')) return key === 'ArrowDown' && target.matches('[type=search]') && move(target, 1);
  const isInRow = target.matches('a') && Boolean(target.closest(ROWS));
  if (key === '/') document.querySelector(/** @type {'input'} */ ('#search'))?.select();
  if (key === 'ArrowDown' || key === 'ArrowUp') return move(target, key === 'ArrowDown' ? 1 : -1);
  if (isInRow && (key === 'Enter' || key === 'ArrowRight')) return follow(target);
  if (key === 'Backspace' || (isInRow && key === 'ArrowLeft')) return follow([...document.querySelectorAll(/** @type {'a'} */ ('.trail a'))].at(-1));
  return key === '/';
}

/** After a redraw, gives the focus to the row that leads back to where the reader was, or else to the first. */
export function settleFocus() {
  if (left === undefined || document.activeElement !== document.querySelector('main')) return;
  const rows = [...document.querySelectorAll(ROWS)];
  const was = new URLSearchParams(left.slice(1));
  const leadsBack = (/** @type {Element} */ row) => [...new URLSearchParams(row.querySelector('a')?.hash.slice(1) ?? 'no=link')]
      .every(([name, value]) => was.get(name) === value);
  const row = rows.find(leadsBack) ?? (!document.querySelector('[aria-busy=true]') && rows[0]);
  if (row) focusOn(row);
}

export function listenToKeys() {
  addEventListener('pointerdown', () => left = undefined);
  addEventListener('keydown', (event) => {
    left = undefined;
    const isPlain = !(event.ctrlKey || event.metaKey || event.altKey || (event.shiftKey && event.key !== '/'));
    if (isPlain && act(event.key, /** @type {HTMLElement} */ (event.target))) event.preventDefault();
  });
}
