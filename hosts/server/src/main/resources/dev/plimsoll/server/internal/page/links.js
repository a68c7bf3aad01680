// @ts-nocheck
// How one thing leads to another.

import {hrefOf} from './address.js';
import {Source} from './answer.js';
import {breakable, component, faint, fragment, tags, useContext} from './html.js';

const {a, bdi} = tags;

export const useHasView = (name) => useContext(Source).views.has(name);

const Link = component(({address, children}) => useHasView(address.view) ? a({href: hrefOf(address)}, children) : bdi(children));

/** A link to a view. Where no plugin has brought that view, it is only its text. */
export const link = (address, ...children) => Link({address}, ...children);

/** Returns a reference's kind with its group, as kubectl takes it. */
export function typeOf({apiVersion = '', kind}) {
  return apiVersion.includes('/') ? `${kind}.${apiVersion.split('/')[0]}` : kind;
}

export const fullName = ({namespace, name}) => namespace ? `${namespace}/${name}` : name;

export const keyOfObject = (object) => `${typeOf(object)} ${fullName(object)}`;

export const useServesObjects = () => useContext(Source).hasObjects;

/** An object's name, which leads to it if this server has objects. `type` may be a resource. */
export const ObjectLink = component(({object, type = typeOf(object), text = fullName(object)}) => {
  const address = {view: 'object', type, namespace: object.namespace || null, name: object.name};
  return useServesObjects() ? link(address, breakable(text)) : bdi(text);
});

export const objectWithKind = (object) => fragment(faint(object.kind), ' ', ObjectLink({object}));

export const podLink = (pod) => ObjectLink({object: pod, type: 'Pod'});

export const nodeLink = (name) => ObjectLink({object: {name}, type: 'Node'});
