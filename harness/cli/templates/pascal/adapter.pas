{ Connects Nim to Quiver: players take one to three stones, and whoever takes the last wins.

  Quiver sends one JSON object a line. Each gets one line back: "@quiver ", then a JSON object. }
program Adapter;

{$mode objfpc}{$longstrings on}{$rangechecks on}

uses
  SysUtils, Math, fpjson, jsonparser;

const
  Players: array[0..1] of String = ('first', 'second');

var
  Stones, Turn: Integer;

function Observe: TJSONObject;
var
  Legal: TJSONArray;
  Take: Integer;
begin
  Legal := TJSONArray.Create;
  for Take := 1 to Min(3, Stones) do
    Legal.Add(TJSONObject.Create(['take', Take]));
  Result := TJSONObject.Create(['state', TJSONObject.Create(['stones', Stones]), 'legal', Legal]);
  if Stones = 0 then
    Result.Add('result', TJSONObject.Create(['winner', Players[1 - Turn]]))
  else
    Result.Add('to_act', TJSONArray.Create([Players[Turn]]));
end;

function Start(Setup: TJSONObject): TJSONObject;
begin
  Stones := Setup.Get('stones', 21);
  Turn := 0;
  Result := Observe;
end;

function Apply(Decision: TJSONObject): TJSONObject;
var
  Take: Integer;
begin
  Take := Decision.Get('take', 0);
  if not InRange(Take, 1, Min(3, Stones)) then
    Exit(TJSONObject.Create(['refused', 'take one to three of the stones that are left']));
  Stones := Stones - Take;
  Turn := 1 - Turn;
  Result := Observe;
end;

function Load(const Save: String): TJSONObject;
var
  Saved: TJSONData;
begin
  Saved := GetJSON(Save);
  try
    Stones := Saved.Items[0].AsInteger;
    Turn := Saved.Items[1].AsInteger;
  finally
    Saved.Free;
  end;
  Result := Observe;
end;

function Answer(Request: TJSONObject): TJSONObject;
begin
  case Request.Get('op', '') of
    'hello': Result := TJSONObject.Create(
      ['protocol', 1, 'name', 'nim', 'version', '1.0', 'can', TJSONArray.Create(['save'])]);
    'start': Result := Start(Request.Objects['setup']);
    'apply': Result := Apply(Request.Objects['decision']);
    'save': Result := TJSONObject.Create(['save', Format('[%d,%d]', [Stones, Turn])]);
    'load': Result := Load(Request.Strings['save']);
  else
    Result := TJSONObject.Create(['error', 'unknown op']);
  end;
end;

var
  Line: String;
  Request, Reply: TJSONData;
begin
  DefaultSystemCodePage := CP_UTF8;
  SetTextCodePage(Input, CP_UTF8);
  SetTextCodePage(Output, CP_UTF8);
  while not EOF(Input) do
  begin
    ReadLn(Line);
    Request := nil;
    try
      Request := GetJSON(Line);
      Reply := Answer(Request as TJSONObject);
    except
      on Error: Exception do
        Reply := TJSONObject.Create(['error', Error.ClassName + ': ' + Error.Message]);
    end;
    WriteLn('@quiver ', Reply.AsJSON);
    Flush(Output); { Quiver waits for each reply, and a pipe is buffered. }
    Reply.Free;
    Request.Free;
  end;
end.
