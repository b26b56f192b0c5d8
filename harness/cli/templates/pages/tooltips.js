// An image shows no tooltips, and an engine's SVG is only ever an image. So the outlines of the
// parts that have a <title> are drawn anew, unseen, over it. Only shapes, their measures and the
// titles' text are copied: nothing that could run, fetch or restyle.

export const SVG_NAMESPACE = "http://www.w3.org/2000/svg";

const SHAPES = "svg g a use symbol rect circle ellipse line polygon polyline path text".split(" ");
const MEASURES = `viewBox preserveAspectRatio transform x y width height cx cy r rx ry x1 y1 x2 y2
  points d font-size text-anchor`.split(/\s+/);
/** A <use> can name a group that holds itself, or ten of another. */
const MOST_SHAPES = 20_000;
const DEEPEST = 32;

/**
 * @param {string} svg
 * @returns {Element | null} null if no part of it has a title
 */
export function tooltipLayer(svg) {
  if (!svg.includes("<title")) return null;
  // The page's policy would refuse these anyway, but with a complaint for each.
  const plain = svg.replace(/<style[^]*?<\/style>|\s(style|on\w+)\s*=\s*("[^"]*"|'[^']*')/g, "");
  const source = new DOMParser().parseFromString(plain, "image/svg+xml");
  const root = source.documentElement;
  const titles = [...source.querySelectorAll("title")].filter((it) => it.parentElement !== root);
  if (root.localName !== "svg" || titles.length === 0) return null;
  let room = MOST_SHAPES;

  /** @type {(shape: Element, isTitled: boolean, depth: number) => Element[]} */
  const copy = (shape, isTitled, depth) => {
    const kind = shape.localName;
    if (!SHAPES.includes(kind) || depth > DEEPEST || room < 0) return [];
    if (!isTitled && !shape.querySelector("title")) return [];
    room--;
    const title = depth > 0 && [...shape.children].find((child) => child.localName === "title");
    const outline = outlineOf(shape);
    if (title) outline.append(Object.assign(svgElement("title"), { textContent: title.textContent }));
    if (kind === "text") outline.append(shape.lastChild?.textContent ?? "");
    const link = shape.getAttribute("href") ?? shape.getAttribute("xlink:href") ?? "";
    const used = kind === "use" ? source.getElementById(link.slice(1)) : null;
    const parts = used ? [used] : [...shape.children].filter((it) => it.localName !== "symbol");
    for (const part of parts) outline.append(...copy(part, isTitled || !!title, depth + 1));
    return [outline];
  };
  const [layer] = copy(root, false, 0);
  const size = ["width", "height"].map((name) => parseFloat(root.getAttribute(name) ?? ""));
  if (!root.hasAttribute("viewBox") && size.every((length) => length > 0))
    layer.setAttribute("viewBox", `0 0 ${size.join(" ")}`);
  return layer;
}

/** @param {string} name */
function svgElement(name) {
  return document.createElementNS(SVG_NAMESPACE, name);
}

/** @param {Element} shape */
function outlineOf(shape) {
  const kind = shape.localName;
  const outline = svgElement(["a", "use", "symbol"].includes(kind) ? "g" : kind);
  for (const name of MEASURES) {
    const value = shape.getAttribute(name);
    if (value !== null) outline.setAttribute(name, value);
  }
  if (kind === "use") {
    const [x, y] = ["x", "y"].map((name) => parseFloat(shape.getAttribute(name) ?? "") || 0);
    const transform = shape.getAttribute("transform") ?? "";
    outline.setAttribute("transform", `${transform} translate(${x} ${y})`);
  }
  return outline;
}
