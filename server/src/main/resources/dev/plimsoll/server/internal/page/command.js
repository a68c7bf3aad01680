import {component, tags, useEffect, useRef, useState} from './html.js';

const {button, code, div} = tags;

/** Quotes a word for a shell, unless it needs none. */
export const quoted = (word) => /^[\w./:@=-]+$/.test(word) ? word : `'${word.replaceAll('\'', '\'\\\'\'')}'`;

/** Spells a command about one object. */
export function kubectl(verb, {resource, namespace, name}, ...flags) {
  return ['kubectl', verb, quoted(`${resource}/${name}`), ...namespace ? ['-n', quoted(namespace)] : [], ...flags].join(' ');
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
