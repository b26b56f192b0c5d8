# What jq has and jaq lacks, or answers otherwise. These stand in place of jaq's.

def _must(test; $kind): if test then . else error("cannot use \(tojson) as \($kind)") end;

# Numbers
def toboolean: if . == "true" then true elif . == "false" then false else _must(isboolean; "boolean") end;
def abs: if . < 0 then -. end;
def gamma: lgamma;
def nearbyint: rint;
def logb: _unsupported("logb");
def significand: _unsupported("significand");
def _limit($n; f): limit($n; f);
def limit($n; f): _limit($n | _must(. >= 0; "a count"); f);
def _skip($n; f): skip($n; f);
def skip($n; f): _skip($n | _must(. >= 0; "a count") | floor; f);
def nth($n; f): first(skip($n; f));
def _range($from; $to): range($from; $to);
def range($from; $to): _range($from | _must(isnumber; "number"); $to | _must(isnumber; "number"));
def range($to): range(0; $to);

# Lists and objects
def in(whole): . as $key | whole | has($key);
def inside(whole): . as $part | whole | contains($part);
def IN(s): . as $x | any(s; . == $x);
def IN(source; s): any(source == s; .);
def INDEX(rows; key): reduce rows as $row ({}; .[$row | key | tostring] = $row);
def INDEX(key): INDEX(.[]; key);
def reverse: [.[length - 1 - range(length)]];
def transpose: [range(map(length) | max // 0) as $at | map(.[$at])];
def _flatten($depth): [.[] | if isarray and $depth != 0 then _flatten($depth - 1)[] end];
def flatten($depth): _flatten($depth | _must(. >= 0; "a depth"));
def flatten: _flatten(-1);
def combinations: if length == 0 then [] else .[0][] as $first | [$first] + (.[1:] | combinations) end;
def combinations(n): . as $items | [range(n) | $items] | combinations;
def from_entries:
  reduce .[] as $entry ({}; . + ($entry |
    {(.key // .Key // .name // .Name): (if has("value") then .value else .Value end)}));
def with_entries(f): to_entries | map(f) | from_entries;
def indices($part):
  if isarray then .[$part | if isarray then . else [.] end]
  elif isstring and ($part | isstring) then explode | .[$part | explode]
  else .[$part] end;
def index($part): indices($part) | .[0];
def rindex($part): indices($part) | .[-1:][0];
def bsearch($item): _must(isarray; "array") | index([$item]) // -1 - (map(select(. < $item)) | length);

# Paths
def _getpath($path): getpath($path);
def getpath($path): _getpath($path | _must(isarray; "a path"));
def del(f): delpaths([path(f)]);
def pick(f): . as $whole | reduce path(f) as $path (null; setpath($path; $whole | getpath($path)));
def walk(f): def visit: if isobject then map_values(visit) elif isarray then map(visit) end | f; visit;
def paths(test): . as $whole | paths | . as $path | select($whole | getpath($path) | test);

# Text
def join($separator):
  reduce .[] as $item (null;
    (if . == null then "" else . + $separator end)
    + ($item | if isboolean or isnumber then tojson end)) // "";
def trimstr($end): ltrimstr($end) | rtrimstr($end);
def _implode: implode;
def implode:
  _must(isarray; "array")
  | map(_must(isnumber; "number") | trunc | if . < 0 or . > 1114111 or (. >= 55296 and . < 57344) then 65533 end)
  | _implode;
def _replace($old; $new): split($old) | join($new);
def _cells(text): _must(isarray; "array") | map(_must(. < []; "a cell") | if isstring then text end);
def @csv: _cells("\"\(_replace("\""; "\"\""))\"") | join(",");
def @tsv: _cells(_replace("\\"; "\\\\") | _replace("\t"; "\\t") | _replace("\n"; "\\n") | _replace("\r"; "\\r")) | join("\t");
def @sh: if isarray then . else [.] end | _cells("'\(escape_sh)'") | map(tostring) | join(" ");
def @json: tojson;
def @base64d: tostring | . + "=" * ((4 - length % 4) % 4) | (decode_base64? | select(contains("\ufffd") | not)) // _unsupported("base64 that is not text");
def @urid: _unsupported("@urid");
def todateiso8601: if isarray then _unsupported("a date as a list") else trunc | todate end;
def todate: todateiso8601;

# Regular expressions
def _either(f): if isarray and length > 0 then . else [_must(isstring; "string")] end | f;
def match($pattern; $flags): _matches($pattern; $flags)[];
def test($pattern; $flags): _matches($pattern; $flags) != [];
def _named: reduce (.captures[] | select(.name)) as $group ({}; .[$group.name] = $group.string);
def capture($pattern; $flags): match($pattern; $flags) | _named;
def match($both): ($both | _either(.)) as [$pattern, $flags] | match($pattern; $flags);
def test($both): ($both | _either(.)) as [$pattern, $flags] | test($pattern; $flags);
def capture($both): match($both) | _named;
def scan($pattern; $flags): match($pattern; "g" + $flags) | if .captures == [] then .string else [.captures[].string] end;
def scan($pattern): scan($pattern; null);
def _between($found): [0, ($found[] | .offset, .offset + .length), null] as $ends | [range(0; $ends | length; 2) as $at | .[$ends[$at]:$ends[$at + 1]]];
def split($pattern; $flags): _between(_matches($pattern; "g" + $flags));
def splits($pattern; $flags): split($pattern; $flags)[];
def splits($pattern): splits($pattern; null);
def sub($pattern; new; $flags):
  _matches($pattern; $flags) as $found | _between($found) as $kept
  | reduce range($found | length) as $at ($kept[0];
      . + ([$found[$at] | _named | new] | if length == 1 then .[0] else _unsupported("a replacement that gives no answer, or several") end)
      + $kept[$at + 1]);
def sub($pattern; new): sub($pattern; new; "");
def gsub($pattern; new; $flags): sub($pattern; new; "g" + $flags);
def gsub($pattern; new): sub($pattern; new; "g");
