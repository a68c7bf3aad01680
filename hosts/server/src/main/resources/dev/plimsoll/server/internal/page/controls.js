// @ts-nocheck
import {change} from './address.js';
import {component, tags, useEffect, useLayoutEffect, useRef, useState} from './html.js';

const {button, div, input, label, span} = tags;

const TYPING_PAUSE_MILLIS = 150;

/** A box that reports its text once the typing pauses, and follows the address when that moves on. */
export const SearchBox = component(({value = '', onSearch, ...properties}) => {
  const [typed, setTyped] = useState(value);
  const reported = useRef(value);
  const timer = useRef();
  const latestListener = useRef();
  latestListener.current = onSearch;

  useLayoutEffect(() => {
    if (value !== reported.current) setTyped(reported.current = value);
  }, [value]);
  useEffect(() => () => clearTimeout(timer.current), []);

  function report(text, pause) {
    setTyped(text);
    clearTimeout(timer.current);
    timer.current = setTimeout(() => latestListener.current(reported.current = text), pause);
  }

  return input({
    ...properties, 'type': 'search', 'value': typed, 'aria-label': properties.placeholder, 'spellcheck': false, 'maxLength': 300,
    'onInput': ({target}) => report(target.value, TYPING_PAUSE_MILLIS),
    'onKeyDown': ({key, target}) => key === 'Enter' && report(target.value, 0),
  });
});

/** A row of buttons, of which one is pressed. `options` has each one's text by its value. */
export function choice(title, options, chosen, onChoose) {
  return div({'class': 'choice', 'role': 'group', 'aria-label': title},
      span({class: 'faint'}, title),
      span({class: 'segments'}, Object.entries(options).map(([value, text]) =>
        button({'key': value, 'aria-pressed': value === chosen, 'onClick': () => onChoose(value)}, text))));
}

/** A checkbox for a part of the address. */
export function toggle(text, name, address) {
  return label(input({type: 'checkbox', checked: name in address, onChange: ({target}) => change({[name]: target.checked})}), ' ', text);
}

/** A box for a part of the address, which it changes on Enter or when it is left. */
export function field(text, name, address, properties) {
  const onChange = ({target}) => change({[name]: target.value.trim() || null, at: null});
  return label(span({class: 'faint'}, text), ' ', input({key: address[name], defaultValue: address[name] ?? '', onChange, ...properties}));
}

export const toolbar = (...children) => div({class: 'toolbar'}, ...children);
