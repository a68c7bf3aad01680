// @ts-nocheck
import {component, tags, useEffect, useRef, useState} from './html.js';

const {button, code, div} = tags;

const UNPRINTABLE = /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/u;

function escaped(byte) {
  const character = String.fromCharCode(byte);
  return /[ -&(-[\]-~]/.test(character) ? character : `\\${byte.toString(8).padStart(3, '0')}`;
}

/** Quotes a word for a shell, unless it needs none, in text that shows as it is. */
export function quoted(word) {
  if (/^[\w./:@-][\w./:@=-]*$/.test(word)) return word;
  if (UNPRINTABLE.test(word)) return `$'${[...new TextEncoder().encode(word)].map(escaped).join('')}'`;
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

export const Command = component(({text}) => {
  const element = useRef();
  const [outcome, setOutcome] = useState();
  useEffect(() => {
    const timer = outcome && setTimeout(setOutcome, 2000);
    return () => clearTimeout(timer);
  }, [outcome]);
  const onClick = () => setOutcome(copy(text, element.current) ? 'Copied' : 'Not copied');
  return div({class: 'command'}, code({ref: element}, text), button({onClick, 'aria-live': 'polite'}, outcome ?? 'Copy'));
});

export const commands = (texts) => texts.map((text) => Command({text}));
