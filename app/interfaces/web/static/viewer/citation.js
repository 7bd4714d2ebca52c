// Adds zoom and keys to the citation page, which the server has already rendered whole.

import { onKeys } from "../dom.js";
import { Zoom } from "./zoom.js";

const desk = document.querySelector(".viewer-desk");
const sheet = desk.querySelector(".sheet");
const follow = (rel) => () => document.querySelector(`a[rel=${rel}]`).click();

if (sheet) document.querySelector(".viewer-links").before(new Zoom(desk, sheet).node);
onKeys(document, { "[": follow("prev"), "]": follow("next") });
