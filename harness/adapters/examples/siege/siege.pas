{ A Windows program with no console. Usage: siege [--quiver] [--journal PATH] }
program Siege;

{$MODE DELPHI}
{$APPTYPE GUI}

uses
  Quiver, Rules, Screen;

type
  TSiege = class(TEngine)
    procedure Describe(var About: TAbout); override;
    procedure Start(const Setup: TJson; Seed: Int64; Step: TStep); override;
    procedure Run(Step: TStep); override;
    procedure Observe(var Seen: TObservation); override;
    procedure SaveFile(const Path: string); override;
    procedure LoadFile(const Path: string); override;
    procedure Reseed(Seed: Int64); override;
  end;

procedure BeginGame(Seed: Int64);
begin
  RandSeed := Seed;
  NewGame;
  KeepsJournal := (ParamCount >= 2) and (ParamStr(ParamCount - 1) = '--journal');
  if KeepsJournal then Journal := TJournal.Start(ParamStr(ParamCount), '1.0', JsonObject([]), Seed);
end;

procedure TSiege.Describe(var About: TAbout);
begin
  About.Name := 'siege';
  About.Version := '1.0';
  About.Phases := JsonList(['orders', 'assault', 'ambush', 'over']);
  About.Rolls := True;
end;

procedure TSiege.Start(const Setup: TJson; Seed: Int64; Step: TStep);
begin
  BeginGame(Seed);
end;

procedure TSiege.Run(Step: TStep);
begin
  Tested := Step;
  PlayGame;
end;

procedure TSiege.Observe(var Seen: TObservation);
begin
  Seen.State := JsonObject(['week', Week, 'men', Men, 'food', Food, 'wall', Wall, 'garrison', Garrison]);
  if Outcome = '' then Exit;
  Seen.Phase := 'over';
  Seen.Outcome := Outcome;
end;

procedure TSiege.SaveFile(const Path: string);
begin
  if Busy then raise ERefused.Create('an order is being carried out');
  SaveGame(Path);
end;

procedure TSiege.LoadFile(const Path: string);
begin
  if not LoadGame(Path) then raise ERefused.Create('this is not a save of Siege');
end;

procedure TSiege.Reseed(Seed: Int64);
begin
  RandSeed := Seed;
end;

begin
  if ParamStr(1) = '--quiver' then Serve(TSiege)
  else
  begin
    Randomize;
    BeginGame(Random(MaxInt - 1) + 1);
    PlayGame;
  end;
end.
