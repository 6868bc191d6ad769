do $$
declare
    restored regclass;
begin
    -- An administrator who is no superuser needs the ledger's role to dump its tables.
    if not pg_has_role('whist_ledger', 'usage') then
        execute format('grant whist_ledger to %I', current_user);
    end if;
    -- A restore leaves them with whoever ran it, and the ledger can drop only its own.
    for restored in
        select oid from pg_class
        where relnamespace = 'ledger'::regnamespace and relkind in ('r', 'p')
            and relname ~ '^g\d+_' and relowner <> 'whist_ledger'::regrole
    loop
        execute format('alter table %s owner to whist_ledger', restored);
    end loop;
end;
$$;
