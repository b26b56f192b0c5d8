{ Connects Nim to Quiver: players take one to three stones, and whoever takes the last wins.

  - In your own game, seed every generator in `Start`. In `Observe`, report all of the state, and
    name the phase.
  - Let `Save` and `Load` use the game's own format, so that any tester's save will do. If a save
    holds no generator, add `Reseed(Seed)`, which follows `Load`.
  - If the game waits for input, write `Run` in place of `Apply`. It runs the game's loop, and calls
    `Ask(Phase, Choices)` wherever that would wait. }
program Adapter;

{$IFDEF FPC}{$MODE DELPHI}{$ELSE}{$APPTYPE CONSOLE}{$ENDIF}
{$RANGECHECKS ON}

uses
  SysUtils, Math, Quiver;

const
  Players: array[0..1] of string = ('first', 'second');

type
  TNim = class(TEngine)
  private
    Stones, Turn: Integer;
  public
    procedure Describe(var About: TAbout); override;
    procedure Start(const Setup: TJson; Seed: Int64; Step: TStep); override;
    procedure Apply(const Decision: TJson; Step: TStep); override;
    procedure Observe(var Seen: TObservation); override;
    function Save: TBytes; override;
    procedure Load(const Saved: TBytes); override;
  end;

procedure TNim.Describe(var About: TAbout);
begin
  About.Name := 'nim';
  About.Version := '1.0';
  About.Phases := JsonList(['play']);
end;

procedure TNim.Start(const Setup: TJson; Seed: Int64; Step: TStep);
begin
  if Setup.Has('stones') then Stones := Setup['stones'].AsInteger else Stones := 21;
end;

procedure TNim.Apply(const Decision: TJson; Step: TStep);
var
  Take: Integer;
begin
  Take := Decision['take'].AsInteger;
  if not InRange(Take, 1, Min(3, Stones)) then
    raise ERefused.Create('take one to three of the stones that are left');
  Stones := Stones - Take;
  Turn := 1 - Turn;
end;

procedure TNim.Observe(var Seen: TObservation);
var
  Take: Integer;
begin
  Seen.State := JsonObject(['stones', Stones]);
  Seen.Legal := JsonList([]);
  for Take := 1 to Min(3, Stones) do
    Seen.Legal.Add(JsonObject(['take', Take]));
  if Stones = 0 then Seen.Outcome := JsonObject(['winner', Players[1 - Turn]])
  else Seen.ToAct := JsonList([Players[Turn]]);
end;

function TNim.Save: TBytes;
begin
  Result := TextToBytes(JsonList([Stones, Turn]).ToJson);
end;

procedure TNim.Load(const Saved: TBytes);
var
  Values: TJson;
begin
  Values := ParseJson(BytesToText(Saved));
  Stones := Values.Item(0).AsInteger;
  Turn := Values.Item(1).AsInteger;
end;

begin
  Serve(TNim);
end.
