// What assets.c writes, for checking the types of the scripts.

/** assets/nodes.js: parents first. `parent` is an index, or -1. */
declare const NODES: { name: string; stem: string; colour: string; parent: number }[];

/** assets/entries.js: for each node, what can be found in it. `place` follows its stem in a link. */
declare const ENTRIES: [type: string, text: string, place: string][][];
