// BokehJS takes in new columns over several microtasks. It fails if it paints in between, as it does after a change
// of layout, and it mixes up two sets of columns that overlap. This makes a plot take them in turn, and paint afterwards.

const SPARE_GLYPHS = ["selection_glyph", "nonselection_glyph", "muted_glyph", "decimated_glyph"];
const PREPARING = ["set_data", "set_visuals", "after_visuals", "after_lazy_visuals", "map_data"];
const EMPTY_LAYERS = ["_paint_empty", "_paint_outline", "_paint_overlays"];

const hasSpares = (view) => SPARE_GLYPHS.every((spare) => PREPARING.every((step) => view[spare]?.[step]));
const fits = (view) => view._update_masked_indices && view.update_position && view.glyph?.index_data && hasSpares(view);

// A chart has no selection and no zoom, yet BokehJS prepares each mark five times over and looks up which are in range.
function prepareOnce(view) {
  for (const spare of SPARE_GLYPHS) for (const step of PREPARING) view[spare][step] = () => {};
  view._update_masked_indices = () => view.all_indices;
  view.update_position = () => {}; // it fits an empty element around the marks, with a new style sheet each time
  if (!view.hover_glyph) view.glyph.index_data = () => {}; // only a pointer needs to find a mark
}

// A chart has no ground, no outline and nothing on its second canvas. To find that out, BokehJS reads the page's styles.
function skipEmptyLayers(plot) {
  for (const layer of EMPTY_LAYERS) plot[layer] = () => {};
  const { overlays } = plot.canvas_view;
  overlays.prepare = overlays.finish = () => {};
  overlays.el.style.display = "none";
}

export function paintWhenWhole(plot) {
  const glyphs = [...(plot.renderer_views?.values() ?? [])].filter((view) => view.update_data && view.set_data);
  const hasMethods = ["paint", "request_repaint", ...EMPTY_LAYERS].every((name) => plot[name]);
  if (!glyphs.length || !glyphs.every(fits) || !hasMethods || !plot.canvas_view?.overlays?.prepare) {
    throw new Error("The patch site/patches/bokeh_paint.js no longer fits: a plot's views have other methods.");
  }
  glyphs.forEach(prepareOnce);
  skipEmptyLayers(plot);
  const stale = new Set();
  let updating = null;

  async function update() {
    for (const view of stale) {
      stale.delete(view);
      await view.set_data().catch(reportError);
    }
    updating = null;
    plot.request_repaint();
  }

  const paint = plot.paint.bind(plot);
  plot.paint = () => updating || paint();
  for (const view of glyphs) {
    view.update_data = () => {
      stale.add(view);
      return (updating ??= Promise.resolve().then(update));
    };
  }
}
