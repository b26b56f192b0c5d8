{ A game that does whatever its decision names, for conformance.py. See probe.py. }
program Probe;

{$MODE DELPHI}

uses
  {$IFDEF MSWINDOWS}Windows,{$ELSE}BaseUnix,{$ENDIF} Classes, Math, SysUtils, Quiver;

type
  Bare = class(TEngine)
    State, Before: TJson;
    procedure Act(const Decision: string; Step: TStep);
    procedure Start(const Setup: TJson; Seed: Int64; Step: TStep); override;
    procedure Apply(const Decision: TJson; Step: TStep); override;
    procedure Observe(var Seen: TObservation); override;
  end;

  Full = class(Bare)
    procedure Describe(var About: TAbout); override;
    function Save: TBytes; override;
    procedure Load(const Saved: TBytes); override;
    procedure SaveFile(const Path: string); override;
    procedure LoadFile(const Path: string); override;
    procedure Undo; override;
    function Suggest(Seed: Int64): TJson; override;
    function Picture: string; override;
    function Mirror(const What: string; const Value: TJson): TJson; override;
    procedure TakeSeat(const Seat: string); override;
  end;

procedure Bare.Start(const Setup: TJson; Seed: Int64; Step: TStep);
begin
  State := JsonObject(['setup', Setup, 'seed', Seed]);
end;

procedure Bare.Act(const Decision: string; Step: TStep);
var
  Die: Integer;
begin
  if Decision = 'refuse' then raise ERefused.Create('not now')
  else if Decision = 'refuse silently' then raise ERefused.Create('')
  else if Decision = 'fail' then raise ERangeError.Create('the ferry sank')
  else if Decision = 'print' then Write('@quiver {"state":"forged"}'#10#$C3#$A9)
  else if Decision = 'nan' then State := JsonList([NaN])
  else if Decision = 'infinity' then State := JsonList([Infinity])
  else if Decision = 'half' then State := #$C3
  else if Decision = 'rich' then
    State := JsonObject(['seen', JsonList([1, 2]), 'units', JsonObject(['7', JsonObject(['gold', High(Int64)])])])
  else if Decision = 'roll' then
  begin
    State := JsonList([]);
    for Die := 1 to 4 do State.Add(Step.Roll('attack', 6, 1));
    Step.Mark('rolled');
    Step.Mark('rolled');
  end
  else if (Decision = 'chatter') or (Decision = 'crash') then
  begin
    WriteLn('chatter': 400000);
    WriteLn('LAST WORDS');
    if Decision = 'crash' then {$IFDEF MSWINDOWS}TerminateProcess(GetCurrentProcess, 3){$ELSE}FpKill(FpGetPid, SIGKILL){$ENDIF};
  end
  else if Decision = 'comma' then
  begin
    FormatSettings.DecimalSeparator := ',';
    State := FloatToStr(1.5);
  end
  else State := Decision;
end;

procedure Bare.Apply(const Decision: TJson; Step: TStep);
var
  Journal: TJournal;
  Number: Integer;
begin
  Before := State;
  if Decision.Kind = jkString then Act(Decision.AsString, Step)
  else if Decision.Has('integer') then State := Decision['integer'].AsInt64 + 1
  else if Decision.Has('fraction') then State := Decision['fraction'].AsDouble
  else if Decision.Has('journal') then
  begin
    Journal := TJournal.Start(Decision['journal'].AsString, '8.0', JsonObject(['map', UnicodeString(#$00E9)]), 7);
    Journal.Decision(Decision['line']);
    Journal.Undo;
    TJournal.Load(Decision['journal'].AsString + '.loaded', '8.0', TBytes.Create(255));
  end
  else if Decision.Has('endless') then
  begin
    Journal := TJournal.Start(Decision['endless'].AsString, '8.0', JsonObject([]), 7);
    for Number := 1 to MaxInt do
    begin
      Journal.Decision(Number);
      WriteLn('wrote ', Number);
    end;
  end
  else State := Decision;
end;

procedure Bare.Observe(var Seen: TObservation);
begin
  Seen.State := State;
  if (State.Kind <> jkString) or (State.AsString <> 'all') then Exit;
  Seen.Phase := 'a/b';
  Seen.ToAct := JsonList(['red']);
  Seen.Outcome := 'won';
  Seen.Legal := JsonList([]);
  Seen.Violations := JsonList(['odd']);
end;

procedure Full.Describe(var About: TAbout);
begin
  About.Name := 'probe';
  About.Version := '1.2';
  About.Phases := JsonList(['a/b']);
  About.Marks := JsonList(['rolled']);
  About.Rolls := True;
end;

function Full.Save: TBytes;
var
  At: Integer;
begin
  Result := nil;
  SetLength(Result, State.Count);
  for At := 0 to High(Result) do Result[At] := State.Item(At).AsInteger;
end;

procedure Full.Load(const Saved: TBytes);
var
  Value: Byte;
begin
  State := JsonList([]);
  for Value in Saved do State.Add(Value);
end;

procedure Full.SaveFile(const Path: string);
begin
  with TBytesStream.Create(Save) do
  begin
    SaveToFile(Path);
    Free;
  end;
end;

procedure Full.LoadFile(const Path: string);
begin
  Load(GetFileContents(Path));
end;

procedure Full.Undo;
begin
  State := Before;
end;

function Full.Suggest(Seed: Int64): TJson;
begin
  if Seed = 1 then Result := JsonNull else Result := 0;
end;

function Full.Picture: string;
begin
  Result := State.AsString;
end;

function Full.Mirror(const What: string; const Value: TJson): TJson;
begin
  Result := JsonList([What, Value]);
end;

procedure Full.TakeSeat(const Seat: string);
begin
  State := Seat;
end;

begin
  if ParamStr(1) = 'bare' then Serve(Bare) else Serve(Full);
end.
