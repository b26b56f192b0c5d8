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

  Loads = class(Bare)
    procedure LoadFile(const Path: string); override;
  end;

  Asking = class(TEngine)
    Total: Int64;
    procedure Start(const Setup: TJson; Seed: Int64; Step: TStep); override;
    procedure Run(Step: TStep); override;
    procedure Observe(var Seen: TObservation); override;
    function Save: TBytes; override;
    procedure Load(const Saved: TBytes); override;
    procedure Reseed(Seed: Int64); override;
    procedure Undo; override;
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
  else if Decision = 'zero' then Step.Roll('attack', 6, 0)
  else if Decision = 'ask' then State := Ask('retreat', JsonList([10, 20]))
  else if Decision = 'prompt' then
    try
      ReadLn;
    except
      State := 'went on';
    end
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
  Die: Char;
begin
  Before := State;
  if Decision.Kind = jkString then Act(Decision.AsString, Step)
  else if Decision.Has('integer') then State := Decision['integer'].AsInt64 + 1
  else if Decision.Has('fraction') then State := Decision['fraction'].AsDouble
  else if Decision.Has('dice') then
  begin
    State := JsonList([]);
    for Die in Decision['dice'].AsString do State.Add(Step.Roll(Die, 6, 1));
  end
  else if Decision.Has('journal') then
  begin
    Journal := TJournal.Start(Decision['journal'].AsString, '8.0', JsonObject(['map', UnicodeString(#$00E9)]), 7);
    Journal.Decision(Decision['line']);
    Journal.Undo;
    TJournal.Load(Decision['journal'].AsString + '.loaded', '8.0', TBytes.Create(255));
    TJournal.LoadWithSeed(Decision['journal'].AsString + '.seeded', '8.0', TextToBytes('s'), 9);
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

procedure Loads.LoadFile(const Path: string);
begin
  State := JsonList([GetFileContents(Path)[0]]);
end;

procedure Asking.Start(const Setup: TJson; Seed: Int64; Step: TStep);
begin
end;

procedure Asking.Run(Step: TStep);
var
  Decision: string;
  Answer: TJson;
begin
  Inc(Total, Step.Roll('deal', 6, 1) - 1);
  repeat
    Decision := Ask.AsString;
    if Decision = 'add' then Inc(Total, Step.Roll('add', 6, 1))
    else if Decision = 'attack' then
    begin
      Answer := Ask('retreat', JsonList([10, 20, JsonObject(['a', 1, 'b', JsonList([2])])]));
      if Answer.Kind = jkNumber then Inc(Total, Answer.AsInteger) else Inc(Total, 30);
    end
    else if Decision = 'fail' then raise ERangeError.Create('the bridge fell')
    else if Decision = 'stubborn' then
      while True do
        try
          Ask;
        except
          Inc(Total);
        end
    else if Decision <> 'end' then Refuse('not now');
  until Decision = 'end';
end;

procedure Asking.Observe(var Seen: TObservation);
begin
  Seen.State := Total;
end;

function Asking.Save: TBytes;
begin
  Result := TextToBytes(IntToStr(Total));
end;

procedure Asking.Load(const Saved: TBytes);
begin
  Total := StrToInt(BytesToText(Saved));
end;

procedure Asking.Reseed(Seed: Int64);
begin
  Inc(Total, Seed);
end;

procedure Asking.Undo;
begin
  Total := -1;
end;

begin
  if ParamStr(1) = 'bare' then Serve(Bare)
  else if ParamStr(1) = 'loads' then Serve(Loads)
  else if ParamStr(1) = 'asks' then Serve(Asking)
  else Serve(Full);
end.
