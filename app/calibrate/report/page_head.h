// How the page starts: its policy, which forbids scripts and every request, and its style sheet.
#pragma once

#include <string_view>

namespace bbp::calibration {

inline constexpr std::string_view kPageHead = R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<style>
:root { --ink: #1c2430; --faint: #586474; --rule: #dde2e9; --good: #3d7ab8; --bad: #c2330f; }
body { font: 14px/1.45 system-ui, sans-serif; color: var(--ink); background: #fff;
  max-width: 1160px; margin: 20px auto; padding: 0 16px; overflow-wrap: anywhere; }
h1 { font-size: 22px; margin: 0; }
h2 { font-size: 17px; margin: 22px 0 2px; }
h3 { font-size: 14px; margin: 0; }
p { margin: 0 0 8px; color: var(--faint); }
ul { margin: 6px 0; padding-left: 22px; }
summary { cursor: pointer; color: var(--faint); }
.verdict { padding: 9px 14px; font-size: 16px; font-weight: 600; color: #14602e;
  background: #e8f5ec; border-left: 5px solid; }
.verdict.bad { background: #fdeee9; }
.verdict.partial { color: #6b4e00; background: #fdf5dc; }
.bad { color: var(--bad); }
.cards { display: grid; gap: 10px; grid-template-columns: repeat(auto-fill, minmax(320px, 1fr)); }
.cards.wide { grid-template-columns: repeat(auto-fill, minmax(min(480px, 100%), 1fr)); }
section { border: 1px solid var(--rule); border-radius: 6px; padding: 9px 12px; min-width: 0;
  break-inside: avoid; }
section p { font-size: 12px; margin: 0; }
svg { display: block; width: 100%; margin-top: 4px; }
text { font-size: 11px; fill: var(--faint); dominant-baseline: central; paint-order: stroke;
  stroke: #fff; stroke-width: 2px; }
text.bad { fill: var(--bad); font-weight: 600; }
.end { text-anchor: end; }
.middle { text-anchor: middle; }
path { fill: none; stroke-linecap: round; stroke-linejoin: round; }
.grid { stroke: var(--rule); }
.peak { fill: #e6eaf0; }
.bar { fill: var(--good); }
.bar.bad { fill: var(--bad); }
.void { fill: #fdeee9; stroke: var(--bad); stroke-dasharray: 2 2; }
.pointer { stroke: var(--bad); stroke-width: .7; }
.median { stroke: var(--ink); stroke-width: 1.3; stroke-dasharray: 4 3; }
.trace { stroke: var(--good); stroke-width: 1.3; opacity: .75; }
.trace.bad { stroke: var(--bad); stroke-width: 2; opacity: 1; }
.roof { stroke: var(--ink); stroke-width: 1.5; }
.measured { stroke: var(--good); stroke-dasharray: 5 4; }
.leader { stroke: #aab3c0; stroke-width: .6; }
.dot { stroke: var(--good); stroke-width: 8; }
.scroll { overflow: auto; max-height: 640px; }
table { border-collapse: collapse; font-size: 12.5px; font-variant-numeric: tabular-nums; }
th, td { padding: 2px 8px; text-align: left; white-space: nowrap;
  border-bottom: 1px solid var(--rule); }
th { position: sticky; top: 0; background: #f3f5f8; }
.n { text-align: right; }
tr.bad { background: #fdeee9; font-weight: 600; }
@media print { .scroll { max-height: none; } }
</style>
)";

}  // namespace bbp::calibration
