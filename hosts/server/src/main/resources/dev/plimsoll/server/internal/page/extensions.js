// What plugins add to the page: views of their own, and panels in the views that they share.
import {Source} from './answer.js';
import {component, tags, useContext, useErrorBoundary} from './html.js';

const LAST_RANK = 100;

/** @typedef {Record<string, string>} Address */
/** @typedef {{text: string, address?: Record<string, string | undefined>}} Step */

/**
 * @typedef {object} View
 * @property {string} title
 * @property {(given: {address: Address}) => unknown} draw
 * @property {string[]} [reports] Those that it shows. It has a tab if the first is served.
 * @property {(address: Address) => Step[]} [trail] The way to it, ending in its own title. Backspace goes up it.
 * @property {(address: Address) => boolean} [claims] Whether an address that names no view is its own.
 */

/**
 * An object that is being looked at, with the facts that `PageView.showing` gives for its kind.
 * @typedef {{type: string, kind: string, resource: string, namespace?: string, name: string, scalable: boolean,
 *     explorable: boolean} & Record<string, unknown>} Subject
 */

/** @typedef {(report: string) => boolean} Serves */

/**
 * @typedef {object} Panels
 * @property {(address: Address) => unknown} [banner] Above every view.
 * @property {() => unknown} [overviewAbove]
 * @property {() => unknown} [overviewFigures]
 * @property {() => unknown} [overviewBeside]
 * @property {(nothing: unknown, serves: Serves) => unknown} [overviewBelow]
 * @property {(object: Subject, serves: Serves) => unknown} [objectFacts]
 * @property {(object: Subject, serves: Serves) => unknown} [objectBeside]
 * @property {(object: Subject, serves: Serves) => unknown} [objectBelow]
 * @property {(list: object) => unknown} [search] Takes what a `ListPanel` needs to show the matches.
 */

/**
 * What a plugin's script exports by default.
 * @typedef {object} Extension
 * @property {number} [rank] Its place among the others, the lowest first.
 * @property {Record<string, View>} [views] By their names in the address.
 * @property {Panels} [panels]
 * @property {(object: Address) => Step[] | false} [trailTo] The way to an object. The last plugin that knows one gives it.
 * @property {string[]} [finds] The nouns that it adds to the search box's hint.
 * @property {string} [style] Rules of CSS.
 * @property {(saved: object) => Function} [askingSaved] Returns what answers in place of a server, in a saved file.
 */

/** @param {unknown} cause */
const failureNotice = (cause) => tags.p({class: 'notice error', role: 'alert'},
    `A plugin's part of the page failed: ${cause instanceof Error ? cause.message : cause}`);

/**
 * Loads a script. In place of one that fails, the overview says so.
 * @param {string} path
 * @returns {Promise<Extension>}
 */
export async function load(path) {
  try {
    const {default: extension} = await import(path);
    if (!extension) throw new Error('it exports nothing by default');
    return extension;
  } catch (cause) {
    return {rank: 0, panels: {overviewAbove: () => failureNotice(`${path}: ${cause}`)}};
  }
}

/**
 * Applies their styles, and returns them in order with all the views. The first view of a name keeps it.
 * @param {Extension[]} loaded
 */
export function install(loaded) {
  const extensions = loaded.toSorted((a, b) => (a.rank ?? LAST_RANK) - (b.rank ?? LAST_RANK));
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(extensions.map(({style = ''}) => style).join('\n'));
  document.adoptedStyleSheets = [sheet];
  /** @type {Map<string, View>} */
  const views = new Map();
  for (const [name, view] of extensions.flatMap((one) => Object.entries(one.views ?? {}))) {
    if (!views.has(name)) views.set(name, view);
  }
  const nouns = extensions.flatMap(({finds = []}) => finds);
  const searchHint = `Find a ${new Intl.ListFormat('en-GB', {type: 'disjunction'}).format(nouns) || 'name'}`;
  return {extensions, views, searchHint};
}

const Drawn = component((/** @type {{draw: () => unknown}} */ {draw}) => draw());

/** Draws a plugin's code, whose failure costs only its own place on the page. */
export const Contained = component((/** @type {{draw: () => unknown}} */ {draw}) => {
  const [cause] = useErrorBoundary((/** @type {unknown} */ thrown) => reportError(thrown));
  return cause ? failureNotice(cause) : Drawn({draw});
});

const Slot = component((/** @type {{name: keyof Panels, subject: Subject & Address}} */ {name, subject}) => {
  /** @type {{extensions: Extension[], reports: {name: string}[]}} */
  const {extensions, reports} = useContext(Source);
  /** @type {Serves} */
  const serves = (wanted) => reports.some((report) => report.name === wanted);
  return extensions.map(({panels}) => Contained({draw: () => panels?.[name]?.(subject, serves)}));
});

/**
 * Draws what each plugin has for one place.
 * @param {keyof Panels} name
 * @param {object} [subject]
 */
export const slot = (name, subject) => Slot({name, subject});
