import "virtual:words/details";
import "./details.css";

export { Findings } from "./Findings";
export { OpenedMessage } from "./OpenedMessage";
export { Pins } from "./Pins";
export { Takeaway } from "./Takeaway";
