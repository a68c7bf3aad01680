// @ts-nocheck
import {Source} from './answer.js';
import {component, tags, useContext, useEffect, useRef, useState} from './html.js';

const {button, code, div, p, textarea} = tags;

const UNPRINTABLE = /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/u;

function escaped(byte) {
  const character = String.fromCharCode(byte);
  return /[ -&(-[\]-~]/.test(character) ? character : `\\${byte.toString(8).padStart(3, '0')}`;
}

/** Quotes bytes that need not be text. */
export const quotedBytes = (bytes) => `$'${[...bytes].map(escaped).join('')}'`;

/** Quotes a word for a shell, unless it needs none, in text that shows as it is. */
export function quoted(word) {
  if (/^[\w./:@-][\w./:@=-]*$/.test(word)) return word;
  if (UNPRINTABLE.test(word)) return quotedBytes(new TextEncoder().encode(word));
  return `'${word.replaceAll('\'', '\'\\\'\'')}'`;
}

// Where the server cannot aim a command, the shell refuses it until its user has.
export const aimedKubectl = (aim) => aim.kubectl ?? 'kubectl --context="${CONTEXT:?set CONTEXT to the context of this cluster}"';
export const aimedEtcdctl = (aim) => aim.etcdctl ?? 'ETCDCTL_ENDPOINTS="${MEMBER:?set MEMBER to the URL of this etcd}" etcdctl';

/** Spells a command about one object, for the cluster that an answer came from. */
export function kubectl(aim, verb, {resource, namespace, name}, ...flags) {
  return [aimedKubectl(aim), verb, quoted(`${resource}/${name}`), ...namespace ? ['-n', quoted(namespace)] : [], ...flags].join(' ');
}

/** The newer clipboard API is missing from a page that came over plain HTTP. */
function copy(text, element) {
  getSelection().selectAllChildren(element);
  document.addEventListener('copy', (event) => {
    event.clipboardData.setData('text/plain', text);
    event.preventDefault();
  }, {once: true});
  return document.execCommand('copy');
}

/** Returns what a button has just done, which is forgotten after a moment, and what sets it. */
function useOutcome() {
  const [outcome, setOutcome] = useState();
  useEffect(() => {
    const timer = outcome && setTimeout(setOutcome, 2000);
    return () => clearTimeout(timer);
  }, [outcome]);
  return [outcome, (isCopied) => setOutcome(isCopied ? 'Copied' : 'Not copied')];
}

/** One command to copy, or several `lines`. */
export const Command = component(({text, lines = [text]}) => {
  const element = useRef();
  const [outcome, tell] = useOutcome();
  const onClick = () => tell(copy(lines.join('\n'), element.current));
  return div({class: 'command'}, code({ref: element}, lines.map((line) => div(line))), button({onClick, 'aria-live': 'polite'}, outcome ?? 'Copy'));
});

export const commands = (texts) => texts.map((text) => Command({text}));

function save(name, text) {
  const href = URL.createObjectURL(new Blob([text], {type: 'text/x-shellscript'}));
  Object.assign(document.createElement('a'), {href, download: name}).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * A script to copy, save or read, which `textOf` finds in the answer to a `request`. It may be long,
 * so it is fetched only for a click. While it is shown, that very text is what is copied or saved.
 */
export const Script = component(({name, request, textOf}) => {
  const {ask} = useContext(Source);
  const element = useRef();
  const [shown, setShown] = useState();
  const [failure, setFailure] = useState();
  const [outcome, tell] = useOutcome();
  const fetched = () => ask(...request).then((data) => data.pending ? fetched() : textOf(data));
  const using = (use) => async () => {
    try {
      use(shown ?? await fetched());
      setFailure();
    } catch (cause) {
      setFailure(cause.message);
    }
  };
  return div(
      div({class: 'actions', ref: element},
          button({class: 'primary', onClick: using((text) => save(name, text))}, `Save ${name}`),
          button({'aria-live': 'polite', 'onClick': using((text) => tell(copy(text, element.current)))}, outcome ?? 'Copy the script'),
          button({onClick: shown ? () => setShown() : using(setShown)}, shown ? 'Hide the script' : 'Read the script')),
      failure && p({class: 'notice error', role: 'alert'}, failure),
      shown && textarea({'aria-label': name, 'readOnly': true, 'rows': 16, 'wrap': 'off', 'value': shown}));
});
