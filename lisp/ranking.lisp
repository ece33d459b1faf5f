;;;; Reading the results of CCG-INDUCE out of CCGlab's chart.

(in-package :bridge)

(defvar *term-of* #'identity "From what CCGlab's normaliser returns to a lambda term.")

(defun solution-field (name place)
  (lab::gethash name (lab::nv-list-val 'lab::solution (lab::gethash place lab::*cky-hashtable*))))

(defun score (place) (solution-field 'lab::param place))

;;; Derivations as data

(defun guessed-word (symbol)
  "The unknown word for which CCGlab made up the constant SYMBOL."
  (loop for entry in lab::*ccg-grammar*
        for term = (second (assoc 'lab::sem entry))
        when (and (symbolp (second (assoc 'lab::key entry))) (eq symbol (first (third term))))
          return (second (assoc 'lab::phon entry))))

(defun term-data (term &optional bound)
  "A name, a de Bruijn index, (:lambda body), (:apply function argument) or (:guess word)."
  (cond ((atom term) (or (position term bound) (if (symbol-package term) term (list :guess (guessed-word term)))))
        ((cddr term) (list :lambda (term-data (third term) (cons (second term) bound))))
        (t (list :apply (term-data (first term) bound) (term-data (second term) bound)))))

(defun category-data (table)
  "(:functor result direction modality lexical argument), (:singleton word...) or (:atom name feature...)."
  (flet ((field (name) (gethash name table)))
    (cond ((field 'lab::dir)
           (list :functor (category-data (field 'lab::result)) (field 'lab::dir)
                 (or (field 'lab::modal) 'lab::all) ; 3.4's L rules leave one slash without
                 (if (field 'lab::lex) 1 0) (category-data (field 'lab::arg))))
          ((listp (field 'lab::bcat)) (cons :singleton (field 'lab::bcat)))
          (t (list* :atom (field 'lab::bcat)
                    (sort (loop for name being the hash-keys of table using (hash-value value)
                                unless (eq name 'lab::bcat) collect (list name value))
                          #'string< :key #'first))))))

(defun derivation-data (place)
  "(rule key category term child...). The key is 0 for a binary rule and for a guessed entry."
  (let* ((fields (lab::gethash place lab::*cky-hashtable*))
         (left (lab::nv-list-val 'lab::left fields))
         (right (lab::nv-list-val 'lab::right fields))
         (key (solution-field 'lab::key place)))
    (list* (string (solution-field 'lab::index place))
           (if (integerp key) key 0)
           (category-data (solution-field 'lab::syn place))
           (term-data (funcall *term-of* (lab::beta-normalize-outer (lab::cky-sem place))))
           (mapcar #'derivation-data
                   (cond ((not (equal left right)) (list left right))
                         ((not (eq fields (lab::gethash left lab::*cky-hashtable*))) (list left)))))))

;;; Ranking. A list of places is latest first, as CCGlab keeps it.

(defun log-sum-exp (numbers)
  (let ((top (double (reduce #'max numbers))))
    (+ top (log (loop for number in numbers sum (exp (max -700d0 (- number top))))))))

(defun log-mass (places) (log-sum-exp (mapcar #'score places)))

(defun best-place (places)
  (reduce (lambda (best place) (if (> (score place) (score best)) place best)) places))

(defun split-by-category (places)
  "PLACES as one list for each category."
  (let ((groups '()))
    (dolist (place (reverse places))
      (let* ((category (category-data (solution-field 'lab::syn place)))
             (group (or (assoc category groups :test #'equal) (first (push (list category) groups)))))
        (push place (rest group))))
    (mapcar #'rest groups)))

(defun ranked-readings (by-category likelihood best)
  "(total . places) for each reading of the BEST logical forms, best first; among equals the one found
later, as in CCGlab. With LIKELIHOOD the categories of one form are ranked apart."
  (flet ((parts (places) (if by-category (split-by-category places) (list places))))
    (let ((readings '()))
      (loop for (total places) being the hash-values of lab::*cky-lf-hashtable*
            do (if likelihood
                   (dolist (part (parts places)) (push (cons (log-mass part) part) readings))
                   (push (cons total places) readings)))
      (loop for (total . places) in (stable-sort readings #'> :key #'first)
            repeat best
            nconc (mapcar (lambda (part) (cons total part)) (parts places))))))

(defun induce (words category likelihood)
  "CCG-INDUCE, totalling only derivations that match CATEGORY.
With LIKELIHOOD a derivation keeps the score that the parser gave it, the sum of its weights."
  (let ((tally (fdefinition 'lab::add-to-cky-lf-sum))
        (wanted (and category (lab::create-syn-table category))))
    (with-stand-ins ((lab::count-local-structure (if likelihood (constantly t) #'lab::count-local-structure))
                     (lab::add-to-cky-lf-sum
                      (lambda (place)
                        (when (or (not wanted) (lab::cat-match wanted (solution-field 'lab::syn place)))
                          (funcall tally place)))))
      (lab::ccg-induce words))))

;; The reply: (derivations reading...), each reading (derivations total probability best-score best-derivation).
(define-request :rank (switches items words category best by-category likelihood)
  (use-switches switches)
  (use-grammar items)
  (if (induce words category likelihood)
      (let* ((by-lf (loop for (nil places) being the hash-values of lab::*cky-lf-hashtable* collect places))
             (derivations (reduce #'+ by-lf :key #'length))
             (all (log-sum-exp (mapcar #'log-mass by-lf))))
        (cons derivations
              (loop for (total . places) in (ranked-readings by-category likelihood (or best derivations))
                    for top = (best-place places)
                    collect (list (length places) (double total) (exp (- (log-mass places) all))
                                  (double (score top)) (derivation-data top)))))
      (list 0)))
