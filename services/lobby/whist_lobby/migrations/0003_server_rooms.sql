-- A room that the server runs has no host. `awaited_by` names whoever has yet to hear its result.
alter table lobby.rooms
    alter host_id drop not null, alter created_by drop not null, add awaited_by text;

create index rooms_awaited on lobby.rooms (awaited_by) where awaited_by is not null;
