// Why a kernel may be silent, and what to do about it.

export const isBusy = (model) => model.widget_manager.kernel?.status === "busy";

export function silenceExplained(model) {
  if (isBusy(model)) return "The kernel is busy with a cell.";
  const remedy = document.body.dataset.voila ? "Reload the page." : "If it was restarted or stopped, choose Run > Run All Cells.";
  return `The kernel has stopped answering. ${remedy}`;
}

// A restarted kernel has closed the widget's channel, and sending then throws.
export function tell(model, message, buffers) {
  try {
    model.send(message, undefined, buffers);
  } catch {
    // The silence that follows is explained to the user.
  }
}
